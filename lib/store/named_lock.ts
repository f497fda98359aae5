import { makePrivateFolder } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { lock } from "../system/lock.ts";
import { sha256 } from "../system/sha256.ts";

/** Waits for the lock on any name, such as a user's folder, without putting a file there. */
export async function lockNamed(name: string): Promise<Disposable> {
  makePrivateFolder(statePath("locks"));
  return await lock(statePath("locks", (await sha256(name)).slice(0, 16)));
}
