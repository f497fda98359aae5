// Which steps an undo is about.
import { type GitPath, within } from "../git/git_path.ts";
import type { Step } from "../snapshot/step.ts";
import { Failure } from "../system/failure.ts";
import { tildePath } from "../system/home.ts";
import { findCheckpoint } from "./find_checkpoint.ts";
import { ourCommandIn } from "./our_command.ts";
import { reviewedSteps } from "./review.ts";
import type { Review } from "./review_state.ts";
import type { Context, WorktreeHistory } from "./worktree_history.ts";

/** A turn, or one step. */
export interface Undoable {
  isTurn: boolean;
  /** The steps whose changes are to be taken back, oldest first. */
  steps: Step[];
  /** Those, and the turn's steps that changed no file. */
  allSteps: Step[];
}

/** A history and its review. */
export interface Reviewed {
  history: WorktreeHistory;
  result: Review;
}

/** The step that led to a checkpoint, or its whole turn. */
export async function namedToUndo(
  context: Context,
  { id, isTurn, ...reviewed }: Reviewed & { id: string; isTurn: boolean | undefined },
): Promise<Undoable> {
  const { history, result } = reviewed;
  const { journal, first } = await findCheckpoint(context, { id, worktree: history.worktree });
  if (journal.worktree !== history.worktree) {
    throw new Failure(`Cannot undo ${first.id}: it was saved in another worktree`, {
      hint: `Run the command in ${tildePath(journal.worktree)}`,
    });
  }
  const [step = first] = reviewedSteps(history, result, { from: first.order });
  return isTurn ? turnOf(step, reviewed) : alone(step);
}

/** The turns that changed anything, or any of some paths, and have not been undone, newest first. */
export function* turnsToUndo(
  { paths, ...reviewed }: Reviewed & { paths: GitPath[] | undefined },
): Generator<Undoable> {
  const isAsked = within(paths ?? [""]);
  const mayConcern = ({ change }: Step) =>
    !paths || change!.files > change!.paths.length || change!.paths.some(isAsked);
  const given = new Set<number | undefined>();
  for (const step of stepsNotUndone(reviewedSteps(reviewed.history, reviewed.result))) {
    if (given.has(step.change!.turn) || !mayConcern(step)) continue;
    given.add(step.change!.turn);
    yield turnOf(step, reviewed);
  }
}

/** The newest step that an agent made and that has not been undone. */
export function newestToUndo({ history, result }: Reviewed): Step | undefined {
  return stepsNotUndone(reviewedSteps(history, result)).next().value;
}

function alone(step: Step): Undoable {
  return { isTurn: false, steps: [step], allSteps: [step] };
}

/** The turn that made a step's change. */
export function turnOf(step: Step, { history, result }: Reviewed): Undoable {
  const turn = step.change?.turn;
  if (turn === undefined) return alone(step);
  const isOwn = ({ change }: Step) => change?.turn === turn && change.by === "agent";
  const allSteps: Step[] = [];
  for (const one of reviewedSteps(history, result)) {
    if (one.order < turn) break;
    // A session can end long after its last turn was broken off.
    if (isOwn(one) || (one.turn === turn && one.trigger !== "session-end")) allSteps.unshift(one);
  }
  const steps = allSteps.filter(isOwn);
  return steps.length > 0 ? { isTurn: true, steps, allSteps } : { ...alone(step), isTurn: true };
}

function* stepsNotUndone(newestFirst: Iterable<Step>): Generator<Step, undefined> {
  const undone = new Set<number>();
  const reversed = new Set<string>();
  const undoneTurns = new Set<number | undefined>();
  const openTurns = new Set<number | undefined>();
  let unrecorded = 0;
  let later: Step | undefined;
  for (const step of newestFirst) {
    const { purpose, change, id, order, trigger } = step;
    if (purpose?.command === "restore" && !reversed.has(id)) reversed.add(purpose.id);
    if (purpose?.command === "undo" && !reversed.has(id) && later?.trigger === "applied") {
      for (const one of purpose.steps) undone.add(one);
    }
    // In a sandbox an undo can record nothing, so only its call tells of it.
    const isOurs = change?.by === "specweave" && trigger !== "safety";
    if (isOurs && ourCommandIn(change.call) === "undo") unrecorded++;
    later = trigger === "applied" || trigger === "safety" ? step : later;
    if (change?.by !== "agent" || undone.has(order) || undoneTurns.has(change.turn)) continue;
    if (unrecorded > 0 && !openTurns.has(change.turn)) {
      unrecorded--;
      undoneTurns.add(change.turn);
      continue;
    }
    openTurns.add(change.turn);
    yield step;
  }
}
