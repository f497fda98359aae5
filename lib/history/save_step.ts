// The one way in which a worktree is saved. While little has changed it starts one `git status`.
import { type Capture, captureTargets } from "../capture/capture.ts";
import { NO_TIME } from "../capture/file_reader.ts";
import type { CaptureOptions } from "../capture/job.ts";
import { isGenerated } from "../capture/generated.ts";
import { type GitPath, within } from "../git/git_path.ts";
import type { Skip } from "../snapshot/snapshot.ts";
import type { Step, StepEvent } from "../snapshot/step.ts";
import { SAVE_CACHE } from "../store/journal.ts";
import { noteSpentWork } from "../system/garbage.ts";
import { isAbsolutePath } from "../system/home.ts";
import { sha256 } from "../system/sha256.ts";
import { withCallTargets } from "./call_targets.ts";
import { captureSince, type LastSave, recallLastSave, stillWatched } from "./present.ts";
import { type NewStep, recordPresent, recordStep } from "./record_step.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** What to save. */
export interface SaveRequest
  extends
    Pick<CaptureOptions, "targets" | "copied" | "edited" | "automatic" | "commits" | "deadline"> {
  event: StepEvent;
  /** The `performance.now()` from which the step's time is counted; the save's start unless given. */
  began?: number | undefined;
}

/** A step, and its capture unless it could share the save before it. */
export interface Saved {
  step: Step;
  captured?: Capture;
}

const MOST_UNSEEN = 200;
const MOST_MISSED = 20;

/** Saves a worktree that was opened with `create`. An aborted wait for another save is an error. */
export async function saveStep(history: WorktreeHistory, request: SaveRequest): Promise<Saved> {
  request = withCallTargets(request);
  const { event, began = performance.now(), ...options } = request;
  const { transaction } = history;
  const journal = history.journal!;
  const { signal } = transaction.options;
  using _alone = await journal.lockSaving(() => signal?.aborted ?? false);
  signal?.throwIfAborted();
  const last = await recallLastSave(history);
  const took = () => Math.round(performance.now() - began);
  const [previous] = journal.log.tail().slice(-1);
  const mayRepeat = previous && hasSeenAll(previous, { request, last });
  // A save that began after the event has seen all that a new one would, so parallel hooks share it.
  if (mayRepeat && previous.readAt > Date.parse(event.at) && previous.readAt <= Date.now()) {
    const shared = {
      ...sameState(previous),
      ...event,
      took: event.byWorker ? previous.took : took(),
    };
    return { step: await recordStep(history, shared) };
  }
  const epoch = last.epoch ?? transaction.pool.distrust();
  const indexPath = async (prefix: GitPath) =>
    journal.memoryPath(`index-${(await sha256(prefix)).slice(0, 8)}`);
  const present = await captureSince(last, { ...options, history, indexPath, mayRepeat });
  const { captured } = present;
  const { snapshot: { skipped }, job } = captured;
  const late = skipped.some(({ reason }) => reason === NO_TIME) ? "partly saved" : undefined;
  const own = { ...withMissed(request, skipped), late, took: took() } as const;
  const step = captured.isAsBefore
    ? await recordStep(history, { ...sameState(previous!), ...own, readAt: present.readAt })
    : await recordPresent(history, { present, event: own });
  const { session, at, call } = event;
  const watches = (options.targets ?? []).filter(isUnseen(unseenBy(captured)))
    .map((path) => ({ path, session, at, call: call?.id ?? "" }));
  const watched = stillWatched([...last.watched ?? [], ...watches], event);
  const next: LastSave = {
    epoch,
    snapshot: step.snapshot,
    capture: job.next,
    watched,
    unseen: unseenBy(captured),
  };
  const withoutFiles = (save: Partial<LastSave>) =>
    JSON.stringify({ ...save, capture: { ...save.capture, files: 0 } });
  if (job.files.hasRead || withoutFiles(next) !== withoutFiles(last)) {
    noteSpentWork(step.files, "inHaste");
    await journal.remember(SAVE_CACHE, next);
  }
  return { step, captured };
}

/** Saves only a call's targets, without git and without waiting for anybody. */
export async function saveTargets(history: WorktreeHistory, request: SaveRequest): Promise<Step> {
  const { worktree, transaction, limits } = history;
  const { targets = [], deadline, began = 0 } = request;
  const readAt = Date.now();
  const captured = await captureTargets(worktree, { transaction, limits, targets, deadline });
  const event: StepEvent & Partial<NewStep> = {
    ...withMissed(withCallTargets(request, { isLate: true }), captured.snapshot.skipped.slice(1)),
    late: "targets only",
    targets: targets.slice(0, MOST_UNSEEN),
    took: Math.round(performance.now() - began),
  };
  return await recordPresent(history, { present: { captured, readAt, released: [] }, event });
}

/** Whether the last save looked at all that this one is asked to. */
function hasSeenAll(
  previous: Step,
  { request, last }: { request: SaveRequest; last: Partial<LastSave> },
): boolean {
  const { targets = [], edited = [], commits } = request;
  const isWhole = !previous.late && previous.snapshot === last.snapshot && commits !== "all";
  const watched = new Set(last.watched?.map(({ path }) => path));
  const wasUnseen = isUnseen(last.unseen ?? [""]);
  const isMissing = (path: GitPath) => wasUnseen(path) && !watched.has(path);
  const mayNameMore = typeof edited === "function" || edited.length > 0;
  return isWhole && !targets.some(isMissing) && !(last.capture?.isPartial && mayNameMore);
}

function sameState({ snapshot, branch, head, files, unpushed, skipped, readAt }: Step) {
  return { snapshot, branch, head, files, unpushed, skipped, readAt };
}

/** The paths in the worktree that a save passes over unless they are targets. */
function unseenBy({ ignored, snapshot }: Capture): GitPath[] {
  const paths = ignored.filter((path) => !isGenerated(path)).map((path) => path.replace(/\/$/, ""));
  return snapshot.partial || paths.length > MOST_UNSEEN ? [""] : paths;
}

/** A test for targets that are, lie in or hold what git does not see. */
function isUnseen(unseen: GitPath[]): (target: GitPath) => boolean {
  const isInUnseen = within(unseen);
  return (target) => isAbsolutePath(target) || isInUnseen(target) || unseen.some(within([target]));
}

/** The event with what its call is about to destroy and the save had to leave out. */
function withMissed({ event, targets = [] }: SaveRequest, skipped: Skip[]): StepEvent {
  const isTarget = within(targets);
  const concerns = ({ path }: Skip) =>
    path !== "" &&
    (isTarget(path.replace(/\/$/, "")) ||
      (path.endsWith("/") && targets.some((one) => one.startsWith(path))));
  const missed = [...event.missed ?? [], ...targets.length > 0 ? skipped.filter(concerns) : []];
  return { ...event, missed: missed.length > 0 ? missed.slice(0, MOST_MISSED) : undefined };
}
