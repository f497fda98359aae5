// Which turn each step belongs to, and who made the change that it found.
import type { CallRecord, Cause, Step, StepEvent } from "../snapshot/step.ts";

/** A session's latest turn. */
export interface SessionState {
  tool: string | undefined;
  turn: number;
  request: string | undefined;
  /** When it began, and when it was last heard of. */
  beganAt: string;
  heardAt: string;
  isOpen: boolean;
  /** The call that has begun and not been seen to end. */
  call?: CallRecord | undefined;
}

/** By session id. */
export type Sessions = Record<string, SessionState>;

const ENDS_TURN = ["turn", "limit", "interrupt", "session-end"];
const WITHIN_TURN = ["before-call", "after-call", "subagent-end", "turn", "limit"];
/** A session that is silent for this long has crashed or been left, whatever its last hook said. */
const SILENCE = 30 * 60_000;
const FORGOTTEN = 86_400_000;
const OUR_COMMAND =
  /\bspecweave(?:\.\w+)?["']?\s+(?:checkpoint\s+)?(undo|recover|restore|pickup)\b(?![^;&|]*--(?:dry-run|help))/;

/** The command of ours that changes the checkout, if a call runs one. */
export function ourCommandIn(call: CallRecord | undefined): string | undefined {
  return OUR_COMMAND.exec(call?.text ?? "")?.[1];
}

/** Who made the change between the last step and this one. Ask before {@linkcode advance}. */
export function causeOf(step: StepEvent & Pick<Step, "order">, sessions: Sessions): Cause {
  if (step.trigger === "applied") return { by: "specweave" };
  const own = Object.hasOwn(sessions, step.session) ? sessions[step.session] : undefined;
  const isLive = ({ heardAt }: SessionState) => Date.parse(step.at) - Date.parse(heardAt) < SILENCE;
  const [other] = Object.entries(sessions).filter(([, state]) => state.call && isLive(state))
    .sort((a, b) => Date.parse(b[1].heardAt) - Date.parse(a[1].heardAt));
  const [session, calling] = own?.call ? [step.session, own] : other ?? [];
  if (calling) return byAgent(session!, calling);
  const isTurnsOwn = WITHIN_TURN.includes(step.trigger) ||
    (own?.isOpen && ENDS_TURN.includes(step.trigger));
  if (!isTurnsOwn || step.trigger === "before-call") return { by: "user" };
  return byAgent(step.session, { ...own?.isOpen ? own : newTurn(step, sessions), call: step.call });
}

/** Takes a step into account, and gives its turn if it lies in one. */
export function advance(step: Step, sessions: Sessions): number | undefined {
  for (const [id, { heardAt }] of Object.entries(sessions)) {
    if (Date.parse(step.at) - Date.parse(heardAt) > FORGOTTEN) delete sessions[id];
  }
  const { trigger, session, at, call } = step;
  let own = Object.hasOwn(sessions, session) ? sessions[session] : undefined;
  // A worker can report the end of a turn or a call after the next has begun.
  if (own && at < own.beganAt) return own.turn;
  const isPrompt = trigger === "prompt" && !step.subagent;
  const isBelated = own && !own.isOpen && (trigger === "after-call" || trigger === "subagent-end");
  if (isPrompt || (!own?.isOpen && !isBelated && WITHIN_TURN.includes(trigger))) {
    own = sessions[session] = newTurn(step, sessions);
  }
  if (!own?.isOpen) return isBelated ? own!.turn : undefined;
  own.request ??= step.request;
  if (trigger === "before-call") own.call = call;
  if (trigger === "after-call" && own.call?.id === call?.id && at >= own.heardAt) {
    own.call = undefined;
  }
  if (ENDS_TURN.includes(trigger)) Object.assign(own, { isOpen: false, call: undefined });
  if (at > own.heardAt) own.heardAt = at;
  return own.turn;
}

function newTurn(step: StepEvent & Pick<Step, "order">, sessions: Sessions): SessionState {
  const { tool, order, at, subagent } = step;
  // In some tools a subagent has a session of its own.
  const parent = subagent
    ? Object.values(sessions).findLast((state) => state.isOpen && state.tool === tool)
    : undefined;
  return {
    tool,
    turn: parent?.turn ?? order,
    request: parent?.request ?? step.request,
    beganAt: at,
    heardAt: at,
    isOpen: true,
  };
}

function byAgent(session: string, { tool, turn, request, call }: SessionState): Cause {
  return { by: ourCommandIn(call) ? "specweave" : "agent", tool, session, turn, request, call };
}
