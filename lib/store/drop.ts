// The only ways in which history is taken away. Hold the upkeep lock, and sweep the pool afterwards.
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Step, StepChange } from "../snapshot/step.ts";
import { remove } from "../system/files.ts";
import { type Journal, SAVE_CACHE } from "./journal.ts";
import { preload } from "./read_stored.ts";
import { dropReceipts } from "./receipt_files.ts";
import type { Store } from "./store.ts";
import { Transaction } from "./transaction.ts";

/** Drops checkpoints with all their steps. What they changed is counted with the next that stays. */
export async function dropCheckpoints(
  store: Store,
  { journal, ids }: { journal: Journal; ids: ReadonlySet<string> },
): Promise<void> {
  if (ids.size === 0) return;
  // Receipts go first, so that a kill never leaves one that cannot be restored.
  dropReceipts(({ id }) => ids.has(id));
  let carried: StepChange | undefined;
  for (const segment of journal.log.segments()) {
    if (!journal.log.read(segment).steps.some(({ id }) => carried || ids.has(id))) continue;
    using _alone = await store.exclude();
    const kept: Step[] = [];
    const { steps, unread } = journal.log.read(segment);
    for (const step of steps) {
      const change = together(carried, step.change);
      carried = ids.has(step.id) ? change : undefined;
      if (!ids.has(step.id)) kept.push({ ...step, change });
    }
    journal.log.rewrite(segment, { steps: kept, unread });
  }
  using _alone = await store.exclude();
  // A worker can have written one since.
  dropReceipts(({ id }) => ids.has(id));
  const [newest] = journal.log.newestFirst();
  const cache = await journal.recall<{ snapshot: string }>(SAVE_CACHE);
  if (!newest) remove(journal.folder);
  else if (cache?.snapshot !== newest.snapshot) journal.forget(SAVE_CACHE);
}

/** Takes content out of checkpoints, which keep their ids. Gives the ids of those that had any. */
export async function stripCheckpoints(
  store: Store,
  { journal, strip, isInDiffs = false }: {
    journal: Journal;
    /** Receipts' diffs can hold the content, so those go too. */
    isInDiffs?: boolean;
    /** The snapshot without the content; `undefined` to leave it as it is. */
    strip(snapshot: Snapshot, step: Step): Snapshot | undefined;
  },
): Promise<Set<string>> {
  const ids = new Set<string>();
  const pools = [store.pool(journal.about!.pool)];
  for (const segment of journal.log.segments()) {
    const replaced = new Map<string, string>();
    {
      using transaction = await Transaction.begin(store, { pools });
      const steps = [
        ...new Map(journal.log.read(segment).steps.map((step) => [step.id, step])).values(),
      ];
      for (const [at, step] of steps.entries()) {
        if (at % 8 === 0) {
          await preload(
            transaction,
            steps.slice(at, at + 8).map(({ snapshot }) => snapshot),
          );
        }
        const snapshot = transaction.values.get(step.snapshot) as Snapshot | undefined;
        const stripped = snapshot && strip(snapshot, step);
        if (stripped) replaced.set(step.id, await transaction.addJson(stripped));
      }
      if (replaced.size === 0) continue;
      await transaction.commit(() => {});
    }
    using _alone = await store.exclude();
    // These come first: after a kill, only the steps tell what is left to do.
    if (isInDiffs) dropReceipts(({ id }) => replaced.has(id));
    if (replaced.has(journal.log.tail().at(-1)!.id)) journal.forget(SAVE_CACHE);
    const { steps, unread } = journal.log.read(segment);
    for (const step of steps) step.snapshot = replaced.get(step.id) ?? step.snapshot;
    journal.log.rewrite(segment, { steps, unread });
    for (const id of replaced.keys()) ids.add(id);
  }
  return ids;
}

/** Two changes as one, if the same turn made both; else the later. */
function together(earlier: StepChange | undefined, later: StepChange | undefined) {
  if (!earlier || (later && (later.by !== earlier.by || later.turn !== earlier.turn))) return later;
  const paths = [...new Set([...earlier.paths, ...later?.paths ?? []])];
  return {
    ...earlier,
    ...later,
    call: later?.lost ? later.call : undefined,
    lost: later?.lost,
    only: later ? earlier.only && later.only && [...earlier.only, ...later.only] : earlier.only,
    paths: paths.slice(0, Math.max(earlier.paths.length, later?.paths.length ?? 0, 10)),
    files: Math.max(paths.length, earlier.files, later?.files ?? 0),
    added: earlier.added + (later?.added ?? 0),
    removed: earlier.removed + (later?.removed ?? 0),
  };
}
