// Reads a worktree the way its last save did, so that the two can be compared.
import { type Capture, capture, emptyCapture } from "../capture/capture.ts";
import type { CaptureOptions } from "../capture/job.ts";
import type { CaptureCache } from "../capture/save_cache.ts";
import { foldersOf, type GitPath, within } from "../git/git_path.ts";
import { locate, type SavedCommits } from "../snapshot/snapshot.ts";
import type { StepEvent } from "../snapshot/step.ts";
import { type Journal, SAVE_CACHE } from "../store/journal.ts";
import { exists, isFolder } from "../system/files.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** A call's target. Saves go on looking at it until the call is over, to see what became of it. */
export interface Watch {
  path: GitPath;
  session: string;
  call: string;
  at: string;
}

/** What a journal remembers of its last save. */
export interface LastSave {
  /** The pool's at the time. */
  epoch: string;
  snapshot: string;
  capture: CaptureCache;
  watched: Watch[];
  /** The paths that git does not see, if they are few enough to remember. */
  unseen: GitPath[];
}

/** A worktree as it is now. */
export interface Present {
  captured: Capture;
  readAt: number;
  /** The files of the last save that are still there, and that this one no longer looked at. */
  released: GitPath[];
}

/** Above this many, released files are named by their folder. */
const MOST_RELEASED = 100;
/** A call whose end was never reported is over after this long. */
const WATCH_FOR = 3_600_000;

/** The last save, without its cache if the pool may no longer hold what that names. */
export async function recallLastSave(history: WorktreeHistory): Promise<Partial<LastSave>> {
  const last = await history.journal?.recall<LastSave>(SAVE_CACHE);
  const epoch = history.transaction.pool.epoch();
  return last?.epoch === epoch ? { ...last } : { epoch, watched: last?.watched };
}

/** Captures the worktree, so that git can read it. One that is gone counts as empty. */
export async function capturePresent(
  history: WorktreeHistory,
  options: Partial<CaptureOptions> = {},
): Promise<Present> {
  const present = await captureSince(await recallLastSave(history), { ...options, history });
  await history.transaction.flush();
  return present;
}

/** The same with the pack left open, so that a save's snapshot can join its files there. */
export async function captureSince(
  { capture: cache, watched = [], snapshot }: Partial<LastSave>,
  { history, ...options }: Partial<CaptureOptions> & { history: WorktreeHistory },
): Promise<Present> {
  const { worktree, transaction, limits, journal } = history;
  if (snapshot) transaction.stored.add(snapshot);
  const readAt = Date.now();
  const tail = journal?.log.tail() ?? [];
  const unfinished = tail.slice(tail.findLastIndex(({ late }) => late !== "targets only") + 1);
  const captured = !isFolder(worktree)
    ? { ...emptyCapture(worktree, { transaction, limits }), isGone: true }
    : await capture(worktree, {
      transaction,
      limits,
      cache,
      sharedCommits: () => commitsOfSiblings(history),
      ...options,
      // Where the last save took only some files, there are too many to take now.
      automatic: options.automatic ?? cache?.isPartial,
      copied: [...unfinished.flatMap(({ targets = [] }) => targets), ...options.copied ?? []],
      targets: [...watched.map(({ path }) => path), ...options.targets ?? []],
    });
  return { captured, readAt, released: releasedBy(captured) };
}

/** The watches that outlast an event. */
export function stillWatched(watched: Watch[], { trigger, session, call, at }: StepEvent): Watch[] {
  const endsTurn = ["prompt", "turn", "limit", "interrupt", "session-end"].includes(trigger);
  const isOver = (watch: Watch) =>
    watch.session === session && watch.at <= at &&
    (endsTurn || (trigger === "after-call" && watch.call === call?.id));
  return watched.filter((watch) => !isOver(watch) && Date.now() - Date.parse(watch.at) < WATCH_FOR);
}

/** Without this, a file that git has begun to ignore would look deleted. */
function releasedBy({ root, ignored, job: { previous, next } }: Capture): GitPath[] {
  if (next.files === previous.files) return [];
  const dropped = Object.keys(previous.files).filter((path) => !(path in next.files));
  if (dropped.length === 0) return [];
  const [wasPrivate, isIgnored] = [
    new Set(previous.private),
    within(ignored.map((path) => path.replace(/\/$/, ""))),
  ];
  let paths = dropped.filter((path) =>
    (wasPrivate.has(path) || isIgnored(path)) && exists(locate(root, path))
  );
  while (paths.length > MOST_RELEASED) {
    const depth = paths.reduce((most, path) => Math.max(most, foldersOf(path).length), 0);
    paths = [...new Set(paths.map((path) => foldersOf(path)[depth - 1]?.slice(0, -1) ?? path))];
  }
  return paths;
}

/** What the other worktrees of the repository have stored, so that a new one does not store it again. */
async function commitsOfSiblings(
  { store, transaction: { pool } }: WorktreeHistory,
): Promise<SavedCommits[]> {
  const epoch = pool.epoch();
  const isMain = ({ about }: Journal) => Number(!about?.isLinked);
  const siblings = store.journals().filter(({ about }) => about?.pool === pool.name)
    .sort((a, b) => isMain(b) - isMain(a)).slice(0, 3);
  const saves = await Promise.all(siblings.map((journal) => journal.recall<LastSave>(SAVE_CACHE)));
  return saves.flatMap((save) => {
    const refs = save?.epoch === epoch ? save?.capture.repositories[""]?.refs?.value : undefined;
    return [refs?.history ?? [], refs?.others ?? []].flat();
  });
}
