import { readLimits } from "./limits.ts";
import type { Pool } from "./pool.ts";
import type { Store } from "./store.ts";

const DAY = 86_400_000;
/** Each save looks at every pack, so this many new ones are worth merging. */
const MOST_NEW = 16;

/** Whether there is anything for a worker to compact or thin. */
export function isUpkeepDue(store: Store): boolean {
  const pools = store.pools();
  return pools.length > 0 &&
    (isThinningDue(store) || pools.some(needsCompacting) || hasGrown(store));
}

/** Commits come compressed, so they can fill the store while nothing needs compacting. */
function hasGrown(store: Store): boolean {
  const since = Date.parse(store.lastTime("measured") ?? "") || 0;
  const added = store.pools().flatMap((pool) => pool.packs()).filter(({ time }) => time > since);
  return added.reduce((total, { size }) => total + size, 0) > readLimits().limits.storeSize / 100;
}

/** Whether a pool is damaged, or has grown by many packs or by a hundredth of the store's limit. */
export function needsCompacting(pool: Pool): boolean {
  const fresh = pool.packs().filter(({ isNew }) => isNew);
  const size = fresh.reduce((total, { size }) => total + size, 0);
  return pool.isSuspect || fresh.length >= MOST_NEW || size > readLimits().limits.storeSize / 100;
}

/** History is thinned once a day. */
export function isThinningDue(store: Store): boolean {
  const since = Math.abs(Date.now() - Date.parse(store.lastTime("thinned") ?? ""));
  return !(since < Math.min(DAY, readLimits().limits.history));
}
