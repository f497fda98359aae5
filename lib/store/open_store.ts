import { Failure } from "../system/failure.ts";
import { Store } from "./store.ts";

/** Opens the store, and first takes over any checkpoints in an older format. */
export async function openStore(): Promise<Store> {
  const store = Store.open();
  if (!store.needsMigration) return store;
  // Going on would tell the user that the older checkpoints do not exist.
  if (!store.isWritable) {
    throw new Failure("Cannot migrate the checkpoint store: it is full or read-only", {
      hint: "Make room in the home folder, or allow writing to ~/.specweave",
    });
  }
  await (await import("./migrate.ts")).migrate(store);
  return store;
}
