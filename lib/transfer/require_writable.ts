import type { Repository } from "../git/repository.ts";
import type { Store } from "../store/store.ts";
import { Failure } from "../system/failure.ts";
import { canWriteIn } from "../system/files.ts";
import { tildePath } from "../system/home.ts";

/** Refuses an action that a sandbox would stop halfway. `instead` says what works without writing. */
export function requireWritable(
  action: string,
  { store, repository, instead }: {
    store: Store;
    repository?: Repository | undefined;
    instead: string;
  },
): void {
  const gitDirs = new Set(repository ? [repository.gitDir, repository.commonDir] : []);
  const places = [
    ...store.isWritable ? [] : ["~/.specweave"],
    ...gitDirs.values().filter((folder) => !canWriteIn(folder)).map((folder) => tildePath(folder)),
  ].join(" and ");
  if (!places) return;
  throw new Failure(`Cannot ${action}: ${places} cannot be written to. Nothing was changed`, {
    hint: `Ask for permission to write to ${places}; ${instead}`,
  });
}
