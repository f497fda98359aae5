// What a call changes in another repository is in that one's history, and is undone there.
import type { Step } from "../snapshot/step.ts";
import { exists } from "../system/files.ts";
import { newestToUndo, type Reviewed, turnOf, type Undoable } from "./choose_undo.ts";
import { RECENT_STEPS } from "./related.ts";
import { review, reviewedSteps } from "./review.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";

/** What an undo may take back. */
export interface Candidate extends Undoable {
  /** Where, if not here. */
  worktree?: string;
  /** The other worktrees that the same turn changed. */
  alsoChanged?: string[];
}

interface TurnElsewhere extends Undoable {
  worktree: string;
  /** The order of the step here whose call made its last change. */
  calledAt: number;
}

/** The next turns to undo in other worktrees, where recent calls from here made them. Newest first. */
export async function turnsElsewhere(
  context: Context,
  { history, result }: Reviewed,
): Promise<TurnElsewhere[]> {
  const reaching = new Map<string, Step[]>();
  for (const step of reviewedSteps(history, result).take(RECENT_STEPS)) {
    for (const worktree of step.elsewhere ?? []) reaching.getOrInsert(worktree, []).push(step);
  }
  const found: TurnElsewhere[] = [];
  for (const [worktree, calls] of reaching) {
    if (!exists(worktree)) continue;
    using other = await WorktreeHistory.open(context, { worktree });
    const there = { history: other, result: await review(other) };
    const last = newestToUndo(there);
    const call = last && calls.find((step) => isCauseOf(last, step));
    if (!last || !call) continue;
    // No prompt is saved there, so that only the steps here tell where a turn began.
    const isInTurn = ({ order }: Step) => order >= (call.turn ?? call.order) && order <= last.order;
    const { steps, allSteps } = turnOf(last, there);
    const turn = { steps: steps.filter(isInTurn), allSteps: allSteps.filter(isInTurn) };
    if (turn.steps.length > 0) {
      found.push({ ...turn, isTurn: true, worktree, calledAt: call.order });
    }
  }
  return found.sort((a, b) => b.calledAt - a.calledAt);
}

function isCauseOf({ change, at, byWorker }: Step, before: Step): boolean {
  // The step that finishes a late save has the time of the hook that began it.
  const isEarlier = before.at < at || (before.at === at && byWorker === true);
  return before.session === change?.session && before.call?.id === change.call?.id && isEarlier;
}

/** The turns here and elsewhere, newest first. Of one that changed both, the part here comes first. */
export function* inOrder(
  here: Iterable<Undoable>,
  elsewhere: TurnElsewhere[],
): Generator<Candidate> {
  const rest = [...elsewhere];
  for (const turn of here) {
    const [first, last] = [turn.allSteps[0]!, turn.allSteps.at(-1)!];
    while (rest[0] && rest[0].calledAt > last.order) yield rest.shift()!;
    const during = rest.filter(({ calledAt }) => calledAt >= first.order);
    yield { ...turn, alsoChanged: during.map(({ worktree }) => worktree) };
  }
  yield* rest;
}
