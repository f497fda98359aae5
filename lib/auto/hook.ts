// The hook's whole job. It runs around every tool call: no import here may cost a millisecond.
import { findWorktree } from "../git/find_worktree.ts";
import { redactQuickly } from "../secrets/redact_quickly.ts";
import { type CallRecord, isWaitedFor } from "../snapshot/step.ts";
import { identify } from "../store/identity.ts";
import { recordError } from "../store/last_error.ts";
import { type Place, recallStart, rememberStart } from "../store/sessions.ts";
import { readSetting } from "../store/setting.ts";
import { messageOf } from "../system/failure.ts";
import type { JsonObject } from "../system/json.ts";
import { oneLine } from "../system/text.ts";
import { outlasts } from "../system/time.ts";
import type { Call, HookEvent, Moment } from "../tools/event.ts";
import { parseHookEvent } from "../tools/hook_event.ts";
import { handToWorker, type HookRequest } from "./request.ts";
import { confined, leaveWorkersToLauncher } from "./sandbox.ts";

/** Milliseconds from the hook's start at which the tool goes on, whatever has become of the save. */
const CAP = 2850;
/** The moments whose document tells of the conversation. */
const DOCUMENTED: Moment[] = ["session-start", "turn", "limit", "interrupt", "session-end"];
const MAX_TEXT_LENGTH = 200;

/** Saves, or has a worker save, what a payload calls for. A save may be left hanging. */
export async function handleHook(
  payload: JsonObject,
  options: { limitHit: boolean },
): Promise<void> {
  const setting = readSetting();
  const event = setting && await parseHookEvent(payload, options);
  // A running session keeps the hooks that it started with.
  if (!event || (event.call && setting.steps === false)) return;
  let here: string | undefined;
  try {
    here = findWorktree(event.directory);
    if (!here) return;
    const details = detailsOf(event, payload);
    const requests = (await placesOf(event, here)).map((place) => ({ ...place, ...details }));
    // Starting a process from Deno is a fifth of the hook's time. Only a hook that goes on to save does
    // so, since the tool may end it before the launcher has its turn.
    if (!isWaitedFor(event.moment)) leaveWorkersToLauncher();
    if (details.payload || !isWaitedFor(event.moment)) handToWorker(requests);
    if (!isWaitedFor(event.moment)) return;
    const input = {
      requests: requests.map((one) => ({ ...one, payload: undefined })),
      startedAt: performance.timeOrigin,
    };
    const saving = confined("saveWhileWaiting", input).then((late) =>
      late.length > 0 && handToWorker(late)
    );
    if (await outlasts(saving, CAP - performance.now())) handToWorker(input.requests);
  } catch (error) {
    recordError(here ?? event.directory, `Cannot start a save: ${messageOf(error)}`);
  }
}

function detailsOf(
  { moment, tool, subagent, prompt, call }: HookEvent,
  payload: JsonObject,
): Omit<HookRequest, keyof Place> {
  return {
    trigger: moment,
    at: new Date(performance.timeOrigin).toISOString(),
    tool,
    subagent,
    prompt: prompt && shortened(prompt),
    call: call && recordOf(call),
    // After a call only an edit's files matter: in a large folder without git they are all that is saved.
    targets: moment === "before-call" || call?.kind !== "shell" ? call?.targets() : undefined,
    payload: DOCUMENTED.includes(moment) ? payload : undefined,
  };
}

function recordOf({ id, kind, text }: Call): CallRecord {
  // Where the tool gives a call no id, the two hooks around it still see the same text.
  const hashOf = (text: string) =>
    Array.from(text.slice(0, 2000)).reduce(
      (hash, letter) => Math.imul(hash, 31) + letter.codePointAt(0)! >>> 0,
      0,
    );
  return { id: hashOf(id ?? text).toString(36), kind, text: shortened(text) };
}

function shortened(text: string): string {
  return oneLine(redactQuickly(text, MAX_TEXT_LENGTH));
}

/** Where the session is, and where it started: the payload's folder follows the agent's `cd`. */
async function placesOf(
  { sessionId, directory, startDirectory = directory }: HookEvent,
  here: string,
): Promise<Place[]> {
  let start = recallStart(sessionId);
  if (!start) {
    start = {
      ...await identify(findWorktree(startDirectory) ?? here, sessionId),
      directory: startDirectory,
    };
    rememberStart(start);
  }
  if (start.directory === directory && start.worktree === here) return [start];
  // The folder can have gone, or become part of a repository.
  const isStanding = findWorktree(start.directory) === start.worktree;
  if (start.worktree === here) return [isStanding ? start : { ...start, directory }];
  return [{ ...await identify(here, sessionId), directory }, ...isStanding ? [start] : []];
}
