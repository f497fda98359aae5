import { Store } from "./store.ts";

/** Opens the store, and first takes over any checkpoints in an older format. */
export async function openStore(): Promise<Store> {
  const store = Store.open();
  if (store.needsMigration && store.isWritable) await (await import("./migrate.ts")).migrate(store);
  return store;
}
