// What the saves that tools wait for have cost lately.
import { isWaitedFor } from "../snapshot/step.ts";
import type { Journal } from "../store/journal.ts";

/** How a worktree's waited-for saves have gone. */
export interface Waits {
  /** How many were looked at, and how many of those ran out of time. */
  count: number;
  late: number;
  /** In milliseconds. */
  median: number;
  /** Calls now wait only for their targets. */
  onlyTargets: boolean;
}

/** After so many late saves in a row, waiting is given up until a worker's save is quick again. */
const LATE_IN_A_ROW = 3;
const QUICK = 1500;
const MOST_COUNTED = 50;

/** Whether a whole save would again take longer than a tool may wait. */
export function isTooSlow({ log }: Journal): boolean {
  const tail = log.tail().reverse();
  const waited = tail.filter(({ trigger, byWorker }) => isWaitedFor(trigger) && !byWorker).slice(
    0,
    LATE_IN_A_ROW,
  );
  const lastWhole = tail.find(({ late }) => !late);
  return waited.length === LATE_IN_A_ROW && waited.every(({ late }) => late) &&
    !(lastWhole && lastWhole.took < QUICK && lastWhole.order > waited.at(-1)!.order);
}

/** The last few; `null` if there have been none. */
export function recentWaits(journal: Journal): Waits | null {
  const steps = journal.log.newestFirst().take(4 * MOST_COUNTED)
    .filter(({ trigger, byWorker, readAt }) => isWaitedFor(trigger) && !byWorker && readAt > 0)
    .take(MOST_COUNTED).toArray();
  if (steps.length === 0) return null;
  const median = steps.map(({ took }) => took).sort((a, b) => a - b)[steps.length >> 1]!;
  return {
    count: steps.length,
    late: steps.filter(({ late }) => late).length,
    median,
    onlyTargets: isTooSlow(journal),
  };
}
