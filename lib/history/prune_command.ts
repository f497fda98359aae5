import { resolve } from "node:path";
import { worktreeOf } from "../git/find_worktree.ts";
import { dropCheckpoints } from "../store/drop.ts";
import { forgetLeftovers } from "../store/forget_old_files.ts";
import type { Journal } from "../store/journal.ts";
import { readLimits } from "../store/limits.ts";
import { sweepPool } from "../store/sweep_pool.ts";
import { Failure } from "../system/failure.ts";
import { canonical, canonicalEntry, remove } from "../system/files.ts";
import { relativeTo, tildePath } from "../system/home.ts";
import { checkpointsOf } from "./checkpoint.ts";
import { findCheckpoint } from "./find_checkpoint.ts";
import { type Copies, findCopies } from "./find_copies.ts";
import { applyLimits } from "./prune.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import { stripPaths } from "./strip_paths.ts";
import type { Context } from "./worktree_history.ts";

/** What to take away besides what the limits do. */
export interface PruneOptions {
  /** One checkpoint. */
  id?: string | undefined;
  /** Every checkpoint of this worktree, which need not exist. */
  worktree?: string | undefined;
  /** The content of these files and folders, from all history. */
  paths?: string[] | undefined;
  /** With `paths`, also every checkpoint whose saved commits or stashes hold their content. */
  committed?: boolean | undefined;
  /** Every checkpoint that this says yes to. */
  drop?: ((receipt: Receipt) => boolean) | undefined;
}

/** What a prune did. */
export interface PruneResult {
  /** The ids of the checkpoints that are gone. */
  removed: string[];
  /** How many checkpoints had content of the paths taken out. */
  stripped: number;
  /** The checkpoints that still hold content of the paths, and in which commits or stashes. */
  stillHeld: { id: string; heldIn: string[] }[];
  /** How many are left. */
  kept: number;
  /** The store's size in bytes. */
  size: number;
}

/** Drops what is named, content included, and applies the limits. */
export async function prune(context: Context, options: PruneOptions): Promise<PruneResult> {
  const { store, directory } = context;
  const { limits, problem } = readLimits();
  if (problem) throw problem;
  store.prepare();
  const named = options.id === undefined
    ? undefined
    : await findCheckpoint(context, { id: options.id, worktree: worktreeOf(directory) });
  const whole = options.worktree === undefined
    ? undefined
    : await journalNamed(context, options.worktree);
  const places =
    options.paths?.map((path) => canonicalEntry(resolve(canonical(directory), path))) ?? [];
  using _upkeep = await store.lockUpkeep();
  const [removed, changedPools] = [[] as string[], new Set<string>()];
  let stripped = 0;
  const held = new Map<string, string[]>();
  const journals = store.journals().filter(({ about }) => about);
  const copiesIn = new Map<string, Copies>();
  for (const [pool, sharing] of Map.groupBy(journals, ({ about }) => about!.pool)) {
    copiesIn.set(pool, await findCopies(store, { journals: sharing, places }));
  }
  for (const journal of journals) {
    const copies = copiesIn.get(journal.about!.pool)!;
    for (const { id, snapshot } of copies.holders.size > 0 ? journal.log.newestFirst() : []) {
      const holders = copies.holders.get(snapshot);
      if (holders) held.set(id, [...new Set(holders)]);
    }
    const isDoomed = (receipt: Receipt) =>
      receipt.id === named?.first.id || journal.folder === whole?.folder ||
      (options.committed && held.has(receipt.id)) || options.drop?.(receipt);
    const ids = named || whole || options.committed || options.drop
      ? checkpointsOf(journal, journal.log.newestFirst()).map((one) => receiptOf(one)).filter(
        isDoomed,
      ).map(({ id }) => id).toArray()
      : [];
    const count = places.length > 0 ? await stripPaths(store, { journal, places, copies }) : 0;
    await dropCheckpoints(store, { journal, ids: new Set(ids) });
    // A prune that was killed can have left the content with no checkpoint that names it.
    const isAround = places.some((place) => relativeTo(journal.worktree, place) !== undefined);
    if (ids.length + count > 0 || isAround) changedPools.add(journal.about!.pool);
    for (const id of ids) removed.push(id);
    stripped += count;
  }
  for (const pool of changedPools.values().map((name) => store.pool(name))) {
    await sweepPool(store, { pool, force: true });
    // What was asked to go must not stay behind in a pack that was set aside.
    remove(pool.damagedFolder);
  }
  if (places.length > 0) await forgetLeftovers(store);
  const all = [...removed, ...await applyLimits(store, limits)];
  const kept = store.journals().reduce(
    (sum, journal) => sum + new Set(journal.log.newestFirst().map(({ id }) => id)).size,
    0,
  );
  for (const id of all) held.delete(id);
  const stillHeld = Array.from(held, ([id, heldIn]) => ({ id, heldIn }));
  return { removed: all, stripped, stillHeld, kept, size: store.size() };
}

/** The journal of exactly that folder, never of a repository around it. */
export async function journalNamed({ store, directory }: Context, typed: string): Promise<Journal> {
  const folder = canonical(canonicalEntry(resolve(directory, typed)));
  const journal = await store.find(folder);
  if (journal?.log.tail().length) return journal;
  throw new Failure(`Cannot drop the checkpoints of ${tildePath(folder)}: it has none`, {
    hint: "See the worktrees with `specweave list --all`",
  });
}
