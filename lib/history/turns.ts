// Which turn each step belongs to, and who made the change that it found.
import type { GitPath } from "../git/git_path.ts";
import {
  type CallRecord,
  type Cause,
  isWaitedFor,
  type Step,
  type StepEvent,
} from "../snapshot/step.ts";
import { among, isEdit } from "./call_targets.ts";
import { runsOnlyOurs } from "./our_command.ts";

/** A session's latest turn. */
export interface SessionState {
  tool: string | undefined;
  turn: number;
  request: string | undefined;
  /** When it began, and when it was last heard of. */
  beganAt: string;
  heardAt: string;
  isOpen: boolean;
  /** The latest call, until it is seen to end. */
  call?: CallRecord | undefined;
  /** All calls that have not been seen to end, with their files if they can change no others. */
  open?: { id: string; at: string; files?: GitPath[] | undefined }[] | undefined;
}

/** By session id. */
export type Sessions = Record<string, SessionState>;

const ENDS_TURN = ["turn", "limit", "interrupt", "session-end"];
const WITHIN_TURN = ["before-call", "after-call", "subagent-end", "turn", "limit"];
/** A session that is silent for this long has crashed or been left, whatever its last hook said. */
const SILENCE = 30 * 60_000;
const FORGOTTEN = 86_400_000;
/** Where a tool reports no call's end, a turn can have any number of open ones. */
const MOST_OPEN = 50;

/** What a step changed. */
export interface Changed {
  paths: GitPath[];
  moved: boolean;
}

/**
 * Who made the change between the last step and this one. Ask before {@linkcode advance}. Given what
 * has `changed`, it blames an edit tool only for the files that it names.
 */
export function causeOf(
  step: StepEvent & Pick<Step, "order">,
  sessions: Sessions,
  changed?: Changed,
): Cause {
  if (step.trigger === "applied") return { by: "specweave" };
  const own = Object.hasOwn(sessions, step.session) ? sessions[step.session] : undefined;
  const isLive = ({ heardAt }: SessionState) => Date.parse(step.at) - Date.parse(heardAt) < SILENCE;
  const suspects = Object.entries(sessions)
    .filter(([, state]) => state !== own && state.call && isLive(state))
    .sort((a, b) => Date.parse(b[1].heardAt) - Date.parse(a[1].heardAt));
  const isTurnsOwn = WITHIN_TURN.includes(step.trigger) ||
    (own?.isOpen && ENDS_TURN.includes(step.trigger));
  if (own?.call) suspects.unshift([step.session, own]);
  else if (isTurnsOwn && step.trigger !== "before-call") {
    const state = own?.isOpen ? own : newTurn(step, sessions);
    suspects.push([step.session, { ...state, call: step.call }]);
  }
  for (const [session, state] of suspects) {
    const { tool, turn, request, call } = state;
    const cause = { tool, session, turn, request, call };
    // In a sandbox our command can record no step, so that only its call tells of it. What its
    // safety save finds was done before it.
    if (runsOnlyOurs(call)) {
      if (step.trigger !== "safety") return { by: "specweave", ...cause };
      continue;
    }
    const files = changed && filesInReach(state);
    if (!files) return { by: "agent", ...cause };
    const named = changed.paths.filter(among(files));
    const isShared = changed.moved || named.length < changed.paths.length;
    if (named.length > 0) return { by: "agent", ...cause, only: isShared ? named : undefined };
  }
  return { by: "user" };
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
  // The step that finishes a late save repeats its event, which begins no second turn.
  if (step.byWorker && at === own?.beganAt && isWaitedFor(trigger)) return own.turn;
  const isPrompt = trigger === "prompt" && !step.subagent;
  const isBelated = own && !own.isOpen && (trigger === "after-call" || trigger === "subagent-end");
  if (isPrompt || (!own?.isOpen && !isBelated && WITHIN_TURN.includes(trigger))) {
    own = sessions[session] = newTurn(step, sessions);
  }
  if (!own?.isOpen) return isBelated ? own!.turn : undefined;
  own.request ??= step.request;
  if (call && trigger === "before-call") beginCall(own, { call, at });
  if (call && trigger === "after-call") endCall(own, { call, at });
  if (ENDS_TURN.includes(trigger)) Object.assign(own, { isOpen: false, call: undefined, open: [] });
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

/** All that a session's open calls can change; `undefined` if that is not known. */
function filesInReach({ call, open = [] }: SessionState): GitPath[] | undefined {
  const isKnown = open.some(({ id }) => id === call?.id) && open.every(({ files }) => files);
  if (isKnown) return open.flatMap(({ files }) => files!);
}

function beginCall(state: SessionState, { call, at }: { call: CallRecord; at: string }): void {
  const others = state.open?.filter(({ id }) => id !== call.id) ?? [];
  const files = isEdit(call) ? call.targets : undefined;
  state.call = call;
  state.open = [
    ...others.length < MOST_OPEN ? others : [{ id: "", at }],
    { id: call.id, at, files },
  ];
}

/** Where a tool gives no ids, a call that began after this end is the same one run again. */
function endCall(state: SessionState, { call, at }: { call: CallRecord; at: string }): void {
  const beganAt = state.open?.find(({ id }) => id === call.id)?.at ?? state.heardAt;
  if (at < beganAt) return;
  state.open = state.open?.filter(({ id }) => id !== call.id);
  if (state.call?.id === call.id) state.call = undefined;
}
