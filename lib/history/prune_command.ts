import { resolve } from "node:path";
import { worktreeOf } from "../git/find_worktree.ts";
import type { GitPath } from "../git/git_path.ts";
import type { Loss } from "../snapshot/loss.ts";
import { allChanges, locate, type Snapshot, withParts } from "../snapshot/snapshot.ts";
import { dropCheckpoints, stripCheckpoints } from "../store/drop.ts";
import { type Journal, SAVE_CACHE } from "../store/journal.ts";
import { readLimits } from "../store/limits.ts";
import { dropReceipts } from "../store/receipt_files.ts";
import type { Store } from "../store/store.ts";
import { Failure } from "../system/failure.ts";
import { canonical, canonicalEntry, remove } from "../system/files.ts";
import { relativeTo, tildePath } from "../system/home.ts";
import { checkpointsOf } from "./checkpoint.ts";
import { findCheckpoint } from "./find_checkpoint.ts";
import { applyLimits, sweepPool } from "./prune.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import type { Context } from "./worktree_history.ts";

/** What to take away besides what the limits do. */
export interface PruneOptions {
  /** One checkpoint. */
  id?: string | undefined;
  /** Every checkpoint of this worktree, which need not exist. */
  worktree?: string | undefined;
  /** The content of these files and folders, from all history. */
  paths?: string[] | undefined;
  /** Every checkpoint that this says yes to. */
  drop?: ((receipt: Receipt) => boolean) | undefined;
}

/** What a prune did. */
export interface PruneResult {
  /** The ids of the checkpoints that are gone. */
  removed: string[];
  /** How many checkpoints had content of the paths taken out. */
  stripped: number;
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
  for (const journal of store.journals().filter(({ about }) => about)) {
    const isDoomed = (receipt: Receipt) =>
      receipt.id === named?.first.id || journal.folder === whole?.folder || options.drop?.(receipt);
    const ids = named || whole || options.drop
      ? checkpointsOf(journal, journal.log.newestFirst()).map((one) => receiptOf(one)).filter(
        isDoomed,
      ).map(({ id }) => id).toArray()
      : [];
    const count = places.length > 0 ? await stripPaths(store, { journal, places }) : 0;
    await dropCheckpoints(store, { journal, ids: new Set(ids) });
    if (ids.length + count > 0) changedPools.add(journal.about!.pool);
    for (const id of ids) removed.push(id);
    stripped += count;
  }
  for (const pool of changedPools.values().map((name) => store.pool(name))) {
    await sweepPool(store, { pool, force: true });
    // What was asked to go must not stay behind in a pack that was set aside.
    remove(pool.damagedFolder);
  }
  const all = [...removed, ...await applyLimits(store, limits)];
  const kept = store.journals().reduce(
    (sum, journal) => sum + new Set(journal.log.newestFirst().map(({ id }) => id)).size,
    0,
  );
  return { removed: all, stripped, kept, size: store.size() };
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

/** Takes some absolute paths out of a journal, and gives the number of checkpoints that had any. */
async function stripPaths(
  store: Store,
  { journal, places }: { journal: Journal; places: string[] },
): Promise<number> {
  const isDoomed = (path: GitPath) =>
    places.some((place) => relativeTo(place, locate(journal.worktree, path)) !== undefined);
  const names = places.map((place) => place.split(/[\\/]/).at(-1)!);
  const ids = await stripCheckpoints(store, {
    journal,
    strip: (snapshot) => withoutPaths(snapshot, isDoomed),
  });
  if (ids.size === 0) return 0;
  dropReceipts(({ id }) => ids.has(id));
  // A shell line that wrote the file can hold its content.
  const withoutText = <T extends { call?: { text: string } | undefined }>(one: T): T =>
    names.some((name) => one.call?.text.includes(name))
      ? { ...one, call: { ...one.call, text: "(removed)" } }
      : one;
  using _alone = await store.exclude();
  for (const segment of journal.log.segments()) {
    journal.log.rewrite(
      segment,
      journal.log.read(segment).steps.map((step) => ({
        ...withoutText(step),
        change: step.change && withoutText(step.change),
      })),
    );
  }
  for (const name of journal.remembered("loss-")) {
    const loss = await journal.recall<Loss>(name);
    if (loss) {
      await journal.remember(name, {
        ...loss,
        cause: withoutText(loss.cause),
        work: loss.work.filter((work) => work.kind !== "file" || !isDoomed(work.path)),
      });
    }
  }
  journal.forget(SAVE_CACHE);
  return ids.size;
}

function withoutPaths(
  snapshot: Snapshot,
  isDoomed: (path: GitPath) => boolean,
): Snapshot | undefined {
  const changed = allChanges(snapshot).map(([path]) => path).filter(isDoomed);
  if (changed.length === 0 && !snapshot.private.some(({ path }) => isDoomed(path))) return;
  return {
    ...withParts(snapshot, (part) => ({
      ...part,
      changes: part.changes.filter(({ path }) => !isDoomed(part.prefix + path)),
    })),
    private: snapshot.private.filter(({ path }) => !isDoomed(path)),
    skipped: [...snapshot.skipped, ...changed.map((path) => ({ path, reason: "pruned" }))],
  };
}
