import type { LedgerEvent } from "./ledger.ts";

/** Where a task stands, and the event that put it there. */
export interface TaskState {
  status: "open" | "claimed" | "stale" | "blocked" | "done" | "skipped";
  by?: string | undefined;
  at?: string | undefined;
  note?: string | undefined;
  evidence?: string | undefined;
  session?: string | undefined;
  /** The other worktree in which that happened, if it was not this one. */
  worktree?: string | undefined;
}

const OPEN: TaskState = { status: "open" };
const RESULTS = {
  claim: "claimed",
  block: "blocked",
  done: "done",
  skip: "skipped",
  release: "open",
} as const;

/** The state of each task that has an accepted event, and how many events changed nothing. */
export function foldLedger(
  events: LedgerEvent[],
  { lease, now }: { lease: number; now: number },
): { states: Map<string, TaskState>; ignored: number } {
  const states = new Map<string, TaskState>();
  let ignored = 0;
  for (const event of events) {
    const { t, e, by, at, note, evidence, session, worktree } = event;
    if (!changesTask(event)) continue;
    const status = RESULTS[e as keyof typeof RESULTS];
    if (!isAccepted(event, { state: states.get(t) ?? OPEN, lease })) ignored++;
    else {states.set(
        t,
        status === "open" ? OPEN : { status, by, at, note, evidence, session, worktree },
      );}
  }
  for (const state of states.values()) {
    if (state.status === "claimed" && now - Date.parse(state.at!) > lease) state.status = "stale";
  }
  return { states, ignored };
}

/** Whether an event is of a kind that sets a task's state. */
export function changesTask({ e }: LedgerEvent): boolean {
  return Object.hasOwn(RESULTS, e);
}

/** Whether a task is somebody's, however long ago they took it. */
export function isTaken({ status }: TaskState): boolean {
  return status === "claimed" || status === "stale" || status === "blocked";
}

/** Whether nothing is left to do. */
export function isFinished({ status }: TaskState): boolean {
  return status === "done" || status === "skipped";
}

/** Whether another agent's lease is live at the time of an event. */
export function isHeld(
  { by, at }: Pick<LedgerEvent, "by" | "at">,
  { state, lease }: { state: TaskState; lease: number },
): boolean {
  return isTaken(state) && state.by !== by && Date.parse(at) - Date.parse(state.at!) <= lease;
}

function isAccepted(event: LedgerEvent, context: { state: TaskState; lease: number }): boolean {
  const { state } = context;
  if (event.e === "release") return isTaken(state) && state.by === event.by;
  if (state.status === "skipped" || isHeld(event, context)) return false;
  if (event.e === "done") return Boolean(event.evidence?.trim());
  return state.status !== "done" && (event.e !== "skip" || Boolean(event.note?.trim()));
}
