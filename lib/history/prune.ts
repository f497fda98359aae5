// Only a worker's upkeep and `prune` come here. Nothing else ever drops anything.
import { compact } from "../store/compact.ts";
import { dropCheckpoints } from "../store/drop.ts";
import { forgetOldFiles } from "../store/forget_old_files.ts";
import { type Limits, readLimits } from "../store/limits.ts";
import { sweepScratch } from "../store/scratch.ts";
import type { Store } from "../store/store.ts";
import { repairing, sweepPool } from "../store/sweep_pool.ts";
import { isThinningDue, needsCompacting } from "../store/upkeep_due.ts";
import { makeRoom } from "./make_room.ts";
import { agedCheckpoints, DAY, lastToGo, tooOld } from "./thinning.ts";

/** What a worker does after its saves: whatever is due, unless another is at it already. */
export async function upkeep(store: Store): Promise<void> {
  using right = store.tryLockUpkeep();
  if (!right) return;
  for (const pool of store.pools().filter(needsCompacting)) {
    await repairing(store, { pool, work: () => compact(store, pool) });
  }
  const { limits, problem } = readLimits();
  if (problem) return;
  const last = Date.parse(store.lastTime("thinned") ?? "");
  // A clock that has jumped ahead is believed only once it has kept its new time for a day.
  const now = Math.min(Date.now(), (last || Infinity) + 2 * DAY);
  if (isThinningDue(store)) await thinByAge(store, { limits, now });
  await makeRoom(store, { limits, now });
  store.noteTime("measured");
}

/** Applies the limits now, and gives the ids of the checkpoints that are gone. Hold the upkeep lock. */
export async function applyLimits(store: Store, limits: Limits): Promise<string[]> {
  sweepScratch(store);
  const now = Date.now();
  const removed = await thinByAge(store, { limits, now });
  for (const pool of store.pools()) await sweepPool(store, { pool, force: false });
  return [...removed, ...await makeRoom(store, { limits, now })];
}

async function thinByAge(
  store: Store,
  { limits, now }: { limits: Limits; now: number },
): Promise<string[]> {
  store.noteTime("thinned");
  const removed: string[] = [];
  const thinned = new Set<string>();
  for (const journal of store.journals().filter(({ about }) => about)) {
    const findOld = () => tooOld(agedCheckpoints(journal), { now, history: limits.history });
    if (findOld().length === 0) continue;
    const spared = await lastToGo(store, journal);
    const ids = new Set(findOld().map(({ id }) => id)).difference(spared);
    await dropCheckpoints(store, { journal, ids });
    for (const id of ids) removed.push(id);
    if (ids.size > 0) thinned.add(journal.about!.pool);
  }
  for (const name of thinned) await sweepPool(store, { pool: store.pool(name), force: false });
  forgetOldFiles(store, now - limits.history);
  return removed;
}
