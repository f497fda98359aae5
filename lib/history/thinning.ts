// Which checkpoints to let go of: for their age, and when space is short.
import type { Step } from "../snapshot/step.ts";
import type { Journal } from "../store/journal.ts";
import type { Store } from "../store/store.ts";
import { checkpointsOf } from "./checkpoint.ts";
import { latestStep } from "./find_checkpoint.ts";
import { WorktreeHistory } from "./worktree_history.ts";

/** What thinning needs to know of a checkpoint. */
export interface Aged {
  id: string;
  /** The time of its last step. */
  time: number;
  /** The bytes that it added to the store. */
  stored: number;
  /** It ends or begins a turn, has a note, or lies just before or after a loss. */
  isLandmark: boolean;
  /** It is in one of the worktree's last turns. */
  isRecent: boolean;
}

export const DAY = 86_400_000;
const EVERY_STEP_FOR = 7 * DAY;
const TURNS_ALWAYS_KEPT = 20;
const WITHIN_TURN = ["before-call", "after-call", "subagent-end"];

/** A journal's checkpoints, oldest first. */
export function agedCheckpoints(journal: Journal): Aged[] {
  const aged: Aged[] = [];
  const turns = new Set<number>();
  let precedesLoss = false;
  const turnOf = ({ turn, trigger, order }: Step) =>
    turn ?? (["manual", "turn", "limit", "handoff"].includes(trigger) ? order : undefined);
  for (const { first, steps } of checkpointsOf(journal, journal.log.newestFirst())) {
    const hasLoss = steps.some(({ change }) => change?.lost);
    const own = steps.flatMap((step) => turnOf(step) ?? []);
    const isRecent = turns.size < TURNS_ALWAYS_KEPT || own.some((turn) => turns.has(turn));
    for (const turn of own.reverse()) if (turns.size < TURNS_ALWAYS_KEPT) turns.add(turn);
    aged.push({
      id: first.id,
      time: Date.parse(steps.at(-1)!.at),
      stored: steps.reduce((sum, { stored = 0 }) => sum + stored, 0),
      isLandmark: hasLoss || precedesLoss ||
        steps.some(({ trigger }) => !WITHIN_TURN.includes(trigger)),
      isRecent,
    });
    precedesLoss = hasLoss || (precedesLoss && first.late === "targets only");
  }
  return aged.reverse();
}

/** The checkpoints that are too old to keep. */
export function tooOld(
  checkpoints: Aged[],
  { now, history }: { now: number; history: number },
): Aged[] {
  return checkpoints.filter(({ time, isLandmark, isRecent }) =>
    !isRecent && now - time > (isLandmark ? history : Math.min(history, EVERY_STEP_FOR))
  );
}

/**
 * A worktree's newest checkpoint, and `latest`. It reviews the steps, which marks their losses, so
 * ask it before {@linkcode agedCheckpoints}.
 */
export async function lastToGo(store: Store, journal: Journal): Promise<Set<string>> {
  using history = await WorktreeHistory.open({ store }, { worktree: journal.worktree });
  const steps = [journal.log.tail().at(-1), await latestStep(history)];
  return new Set(steps.flatMap((step) => step?.id ?? []));
}

/** One way of making room: which checkpoints it takes, and whether only their private files. */
export interface Measure {
  takes(checkpoint: Aged, now: number): boolean;
  onlyPrivate: boolean;
  /** It cuts into a worktree's last day, so it is only for the one that holds the most. */
  isHarsh: boolean;
}

/** In the order in which they are tried. */
export const MEASURES: readonly Measure[] = [false, true].flatMap((isHarsh) => {
  const isDue = ({ time }: Aged, now: number) => isHarsh || now - time > DAY;
  return [
    { takes: isDue, onlyPrivate: true, isHarsh },
    {
      takes: (one: Aged, now: number) => isDue(one, now) && !one.isLandmark,
      onlyPrivate: false,
      isHarsh,
    },
    { takes: isDue, onlyPrivate: false, isHarsh },
  ];
});
