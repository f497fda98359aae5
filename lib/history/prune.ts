// Only a worker's upkeep and `prune` come here. Nothing else ever drops anything.
import { isThinningDue, needsCompacting } from "../store/upkeep_due.ts";
import { compact } from "../store/compact.ts";
import { dropCheckpoints, stripCheckpoints } from "../store/drop.ts";
import { forgetOldFiles } from "../store/forget_old_files.ts";
import type { Journal } from "../store/journal.ts";
import { type Limits, readLimits } from "../store/limits.ts";
import type { Pool } from "../store/pool.ts";
import { repairPools } from "../store/repair.ts";
import { Scratch, sweepScratch } from "../store/scratch.ts";
import type { Store } from "../store/store.ts";
import { sweep } from "../store/sweep.ts";
import { GitFailure } from "../git/git.ts";
import { latestStep } from "./find_checkpoint.ts";
import { type Aged, agedCheckpoints, MEASURES, tooOld } from "./thinning.ts";
import { WorktreeHistory } from "./worktree_history.ts";

const DAY = 86_400_000;
/** Going a little under the limit spares the next saves a prune each. */
const LOW_WATER = 0.9;

/** What a worker does after its saves: whatever is due, unless another is at it already. */
export async function upkeep(store: Store): Promise<void> {
  using right = store.tryLockUpkeep();
  if (!right) return;
  for (const pool of store.pools().filter(needsCompacting)) {
    await repairing(store, pool, () => compact(store, pool));
  }
  const { limits, problem } = readLimits();
  if (problem) return;
  const last = Date.parse(store.lastTime("thinned") ?? "");
  // A clock that has jumped ahead must not age everything at once, so time passes by two days at most.
  const now = Math.min(Date.now(), (last || Infinity) + 2 * DAY);
  if (isThinningDue(store)) await thinByAge(store, { limits, now });
  await makeRoom(store, { limits, now });
}

/** Applies the limits now, and gives the ids of the checkpoints that are gone. Hold the upkeep lock. */
export async function applyLimits(store: Store, limits: Limits): Promise<string[]> {
  sweepScratch(store);
  const now = Date.now();
  const removed = await thinByAge(store, { limits, now });
  for (const pool of store.pools()) await sweepPool(store, { pool, force: false });
  return [...removed, ...await makeRoom(store, { limits, now })];
}

/** Deletes the content that no step needs, and the pool itself once no worktree uses it. */
export async function sweepPool(
  store: Store,
  { pool, force }: { pool: Pool; force: boolean },
): Promise<void> {
  if (!await store.removeIfUnused(pool)) {
    await repairing(store, pool, () => sweep(store, { pool, force }));
  }
}

async function thinByAge(
  store: Store,
  { limits, now }: { limits: Limits; now: number },
): Promise<string[]> {
  store.noteTime("thinned", new Date(now).toISOString());
  const removed: string[] = [];
  const thinned = new Set<string>();
  for (const journal of store.journals().filter(({ about }) => about)) {
    const ids = tooOld(agedCheckpoints(journal), { now, history: limits.history }).map(({ id }) =>
      id
    );
    const spared = ids.length > 0 ? await lastToGo(store, journal) : new Set();
    await dropCheckpoints(store, { journal, ids: new Set(ids).difference(spared) });
    for (const id of ids) if (!spared.has(id)) removed.push(id);
    if (ids.length > spared.intersection(new Set(ids)).size) thinned.add(journal.about!.pool);
  }
  for (const name of thinned) await sweepPool(store, { pool: store.pool(name), force: false });
  forgetOldFiles(store, now - limits.history);
  return removed;
}

/** Thins until the store fits, by ever harsher measures, and always where the most is stored. */
async function makeRoom(
  store: Store,
  { limits, now }: { limits: Limits; now: number },
): Promise<string[]> {
  if (store.size() <= limits.storeSize) return [];
  for (const pool of store.pools()) await sweepPool(store, { pool, force: false });
  if (store.size() <= limits.storeSize) return [];
  const excess = () => store.size() - limits.storeSize * LOW_WATER;
  const removed: string[] = [];
  const journals = await Array.fromAsync(
    store.journals().filter(({ about }) => about),
    async (journal) => (
      { journal, aged: agedCheckpoints(journal), spared: await lastToGo(store, journal) }
    ),
  );
  const weightOf = ({ aged }: { aged: Aged[] }) =>
    aged.reduce((sum, { stored }) => sum + stored, 0);
  for (const { takes, onlyPrivate, isHarsh } of MEASURES) {
    const heaviestFirst = journals.toSorted((a, b) => weightOf(b) - weightOf(a));
    const share = limits.storeSize / journals.length;
    for (
      const own of heaviestFirst.filter((own, at) => !isHarsh || at === 0 || weightOf(own) > share)
    ) {
      const waiting = own.aged.filter((one) => takes(one, now) && !own.spared.has(one.id));
      while (waiting.length > 0 && excess() > 0) {
        // Each round has to find the garbage anew, so it takes at least a quarter.
        let [count, bytes] = [0, 0];
        for (
          const needed = excess();
          waiting[count] && (bytes < needed || count < waiting.length / 4);
        ) bytes += waiting[count++]!.stored;
        const ids = new Set(waiting.splice(0, onlyPrivate ? Infinity : count).map(({ id }) => id));
        if (await take(store, { journal: own.journal, ids, onlyPrivate })) {
          await sweepPool(store, { pool: store.pool(own.journal.about!.pool), force: true });
        }
        if (onlyPrivate) continue;
        own.aged = own.aged.filter(({ id }) => !ids.has(id));
        for (const id of ids) removed.push(id);
      }
    }
  }
  // The newest of all may be the reversal of a restore that has only just run.
  for (
    const { journal, aged } of journals.sort((a, b) =>
      (a.aged.at(-1)?.time ?? 0) - (b.aged.at(-1)?.time ?? 0)
    ).slice(0, -1)
  ) {
    if (store.size() <= limits.storeSize) break;
    await dropCheckpoints(store, { journal, ids: new Set(aged.map(({ id }) => id)) });
    await sweepPool(store, { pool: store.pool(journal.about!.pool), force: true });
    for (const { id } of aged) removed.push(id);
  }
  return removed;
}

/** Drops checkpoints or only their private files, and says whether that took anything. */
async function take(
  store: Store,
  { journal, ids, onlyPrivate }: { journal: Journal; ids: Set<string>; onlyPrivate: boolean },
): Promise<boolean> {
  if (!onlyPrivate) return await dropCheckpoints(store, { journal, ids }).then(() => true);
  const stripped = await stripCheckpoints(store, {
    journal,
    strip: (snapshot, { id }) =>
      ids.has(id) && snapshot.private.length > 0 ? { ...snapshot, private: [] } : undefined,
  });
  return stripped.size > 0;
}

/** A worktree's newest checkpoint, and `latest`. */
async function lastToGo(store: Store, journal: Journal): Promise<Set<string>> {
  using history = await WorktreeHistory.open({ store }, { worktree: journal.worktree });
  return new Set(
    [journal.log.tail().at(-1)?.id, (await latestStep(history))?.id].filter((id) =>
      id !== undefined
    ),
  );
}

/** Does work on a pool's packs, after a repair if they are suspect or turn out to need one. */
async function repairing(store: Store, pool: Pool, work: () => Promise<void>): Promise<void> {
  using scratch = new Scratch(store, { pools: [pool] });
  if (pool.isSuspect || !pool.epoch()) await repairPools(scratch);
  try {
    await work();
  } catch (error) {
    if (
      !(error instanceof GitFailure || error instanceof RangeError) || !await repairPools(scratch)
    ) throw error;
    await work();
  }
}
