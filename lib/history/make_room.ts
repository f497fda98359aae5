import { dropCheckpoints, stripCheckpoints } from "../store/drop.ts";
import type { Journal } from "../store/journal.ts";
import type { Limits } from "../store/limits.ts";
import type { Store } from "../store/store.ts";
import { sweepPool } from "../store/sweep_pool.ts";
import { type Aged, agedCheckpoints, DAY, lastToGo, MEASURES } from "./thinning.ts";

/** Going a little under the limit spares the next saves a prune each. */
const LOW_WATER = 0.9;

/** One worktree's part of the store. */
interface Holding {
  journal: Journal;
  /** The checkpoints that it still has, oldest first. */
  aged: Aged[];
  spared: Set<string>;
}

/** Thins until the store fits, by ever harsher measures, and gives the ids that are gone. */
export async function makeRoom(
  store: Store,
  { limits: { storeSize }, now }: { limits: Limits; now: number },
): Promise<string[]> {
  if (store.size() <= storeSize) return [];
  for (const pool of store.pools()) await sweepPool(store, { pool, force: false });
  if (store.size() <= storeSize) return [];
  const excess = () => store.size() - storeSize * LOW_WATER;
  const holdings: Holding[] = await Array.fromAsync(
    store.journals().filter(({ about }) => about),
    async (journal) => (
      { journal, spared: await lastToGo(store, journal), aged: agedCheckpoints(journal) }
    ),
  );
  const before = holdings.flatMap(({ aged }) => aged);
  const share = storeSize / holdings.length;
  for (const { takes, onlyPrivate, isHarsh } of MEASURES) {
    for (const [at, [own, weight]] of heaviestFirst(store, holdings).entries()) {
      if (isHarsh && at > 0 && weight <= share) break;
      const waiting = own.aged.filter((one) => takes(one, now) && !own.spared.has(one.id));
      while (waiting.length > 0 && excess() > 0) {
        if (onlyPrivate) await dropPrivateFiles(store, { own, from: waiting.splice(0) });
        else await drop(store, { own, doomed: waiting.splice(0, roundSize(waiting, excess())) });
      }
    }
  }
  const weights = new Map(heaviestFirst(store, holdings));
  const lastUsed = ({ aged }: Holding) => aged.at(-1)?.time ?? 0;
  // The newest of all may be the reversal of a restore that has only just run.
  for (const own of holdings.toSorted((a, b) => lastUsed(a) - lastUsed(b)).slice(0, -1)) {
    if (store.size() <= storeSize) break;
    const mayGo = now - lastUsed(own) > DAY || weights.get(own)! > share;
    if (mayGo) await drop(store, { own, doomed: own.aged });
  }
  const left = new Set(holdings.flatMap(({ aged }) => aged));
  return before.filter((one) => !left.has(one)).map(({ id }) => id);
}

/** With the bytes that each has on disk. The worktrees of a pool divide it by what they added. */
function heaviestFirst(store: Store, holdings: Holding[]): [Holding, number][] {
  const added = ({ aged }: Holding) => aged.reduce((sum, { stored }) => sum + stored, 1);
  const byPool = Map.groupBy(holdings, ({ journal }) => journal.about!.pool);
  return [...byPool].flatMap(([name, sharing]) => {
    const size = store.pool(name).packs().reduce((sum, { size }) => sum + size, 0);
    const total = sharing.reduce((sum, own) => sum + added(own), 0);
    return sharing.map((own): [Holding, number] => [own, size * added(own) / total]);
  }).sort((a, b) => b[1] - a[1]);
}

/**
 * How many of the oldest to drop before measuring again. Each round has to find the garbage anew,
 * so it takes at least a quarter; what a checkpoint added is only a guess, so at most half.
 */
function roundSize(waiting: Aged[], needed: number): number {
  let bytes = 0;
  const enough = waiting.findIndex(({ stored }) => (bytes += stored) >= needed) + 1 || Infinity;
  return Math.ceil(Math.min(Math.max(enough, waiting.length / 4), waiting.length / 2));
}

async function drop(store: Store, { own, doomed }: { own: Holding; doomed: Aged[] }) {
  const { journal } = own;
  const ids = new Set(doomed.map(({ id }) => id));
  await dropCheckpoints(store, { journal, ids });
  own.aged = own.aged.filter(({ id }) => !ids.has(id));
  await sweepPool(store, { pool: store.pool(journal.about!.pool), force: true });
}

async function dropPrivateFiles(store: Store, { own, from }: { own: Holding; from: Aged[] }) {
  const { journal } = own;
  const ids = new Set(from.map(({ id }) => id));
  const stripped = await stripCheckpoints(store, {
    journal,
    strip: (snapshot, { id }) =>
      ids.has(id) && snapshot.private.length > 0 ? { ...snapshot, private: [] } : undefined,
  });
  if (stripped.size === 0) return;
  await sweepPool(store, { pool: store.pool(journal.about!.pool), force: true });
}
