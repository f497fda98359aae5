import type { GitPath } from "../git/git_path.ts";
import type { Loss } from "../snapshot/loss.ts";
import {
  allChanges,
  locate,
  type RepositorySnapshot,
  type Snapshot,
  withParts,
} from "../snapshot/snapshot.ts";
import type { CallRecord } from "../snapshot/step.ts";
import { stripCheckpoints } from "../store/drop.ts";
import type { Journal } from "../store/journal.ts";
import { dropReceipts } from "../store/receipt_files.ts";
import type { Store } from "../store/store.ts";
import { relativeTo } from "../system/home.ts";
import type { Copies } from "./find_copies.ts";
import type { ReviewState } from "./review_state.ts";

/** Takes some absolute paths out of a journal, and gives the number of checkpoints that had any. */
export async function stripPaths(
  store: Store,
  { journal, places, copies }: { journal: Journal; places: string[]; copies: Copies },
): Promise<number> {
  const isDoomed = (path: GitPath) =>
    places.some((place) => relativeTo(place, locate(journal.worktree, path)) !== undefined);
  const ids = await stripCheckpoints(store, {
    journal,
    isInDiffs: true,
    strip: (snapshot) => withoutPaths(snapshot, { isDoomed, copies }),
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
  { isDoomed, copies }: { isDoomed: (path: GitPath) => boolean; copies: Copies },
): Snapshot | undefined {
  const changed = allChanges(snapshot).map(([path]) => path).filter(isDoomed);
  const stripped = withParts(snapshot, (part) => {
    const changes = part.changes.filter(({ path }) => !isDoomed(part.prefix + path));
    return { ...part, changes, lfs: lfsStillNeeded({ ...part, changes }, copies) };
  });
  const lfsCount = ({ repositories }: Snapshot) =>
    repositories.flatMap(({ lfs }) => Object.keys(lfs)).length;
  const isSame = changed.length === 0 && lfsCount(stripped) === lfsCount(snapshot) &&
    !snapshot.private.some(({ path }) => isDoomed(path));
  if (isSame) return;
  return {
    ...stripped,
    private: snapshot.private.filter(({ path }) => !isDoomed(path)),
    skipped: [...snapshot.skipped, ...changed.map((path) => ({ path, reason: "pruned" }))],
  };
}

/** The LFS objects of the saved commits and of what is still staged. */
function lfsStillNeeded(
  { lfs, changes, history }: RepositorySnapshot,
  { pointers }: Copies,
): RepositorySnapshot["lfs"] {
  const staged = changes.flatMap(({ staged = [] }) => staged.map(({ oid }) => oid));
  // A blob that the search did not see could point to any of them.
  if (!staged.every((oid) => pointers.has(oid))) return lfs;
  const needed = new Set([...history?.lfs ?? [], ...staged.map((oid) => pointers.get(oid))]);
  return Object.fromEntries(Object.entries(lfs).filter(([id]) => needed.has(id)));
}
