import type { GitPath } from "../git/git_path.ts";
import type { Loss } from "../snapshot/loss.ts";
import { allChanges, locate, type Snapshot, withParts } from "../snapshot/snapshot.ts";
import type { CallRecord } from "../snapshot/step.ts";
import { stripCheckpoints } from "../store/drop.ts";
import type { Journal } from "../store/journal.ts";
import { dropReceipts } from "../store/receipt_files.ts";
import type { Store } from "../store/store.ts";
import { relativeTo } from "../system/home.ts";
import type { ReviewState } from "./review_state.ts";

/** Takes some absolute paths out of a journal, and gives the number of checkpoints that had any. */
export async function stripPaths(
  store: Store,
  { journal, places }: { journal: Journal; places: string[] },
): Promise<number> {
  const isDoomed = (path: GitPath) =>
    places.some((place) => relativeTo(place, locate(journal.worktree, path)) !== undefined);
  const ids = await stripCheckpoints(store, {
    journal,
    isInDiffs: true,
    strip: (snapshot) => withoutPaths(snapshot, isDoomed),
  });
  const isAround = places.some((place) => relativeTo(journal.worktree, place) !== undefined);
  if (ids.size === 0 && !isAround) return 0;
  const names = places.map((place) => place.split(/[\\/]/).at(-1)!);
  await cleanSteps(store, { journal, names });
  using _alone = await store.exclude();
  for (const name of journal.remembered("loss-")) {
    const loss = await journal.recall<Loss>(name);
    if (!loss) continue;
    blank(loss.cause.call, names);
    loss.work = loss.work.filter((work) => work.kind !== "file" || !isDoomed(work.path));
    await journal.remember(name, loss);
  }
  const review = await journal.recall<ReviewState>("review");
  for (const { call } of Object.values(review?.sessions ?? {})) blank(call, names);
  if (review) await journal.remember("review", review);
  return ids.size;
}

/** Blanks the shell lines that name the files, and drops the lines that cannot be checked. */
async function cleanSteps(store: Store, { journal, names }: { journal: Journal; names: string[] }) {
  const clean = (segment: string) => {
    const { steps, unread } = journal.log.read(segment);
    const changed = steps.filter(({ call, change }) =>
      [blank(call, names), blank(change?.call, names)].includes(true)
    );
    return { steps, unread, ids: new Set(changed.map(({ id }) => id)) };
  };
  for (const segment of journal.log.segments()) {
    const found = clean(segment);
    if (found.ids.size + found.unread.length === 0) continue;
    using _alone = await store.exclude();
    const { steps, ids } = clean(segment);
    dropReceipts(({ id }) => ids.has(id));
    journal.log.rewrite(segment, { steps });
  }
}

/** A shell line that wrote a file can hold its content. Says whether the call was such a line. */
function blank(call: CallRecord | undefined, names: string[]): boolean {
  if (call?.kind !== "shell" || !names.some((name) => call.text.includes(name))) return false;
  call.text = "(removed)";
  return true;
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
