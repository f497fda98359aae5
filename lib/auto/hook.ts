// The hook's whole job. It runs on every turn: no git, and no import that costs a millisecond.
import { findWorktree } from "../git/find_worktree.ts";
import { messageOf } from "../system/failure.ts";
import { makePrivateFolder, readText } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { type JsonObject, parseJson } from "../system/json.ts";
import type { HookEvent } from "../tools/event.ts";
import { parseHookEvent } from "../tools/hook_event.ts";
import { identify, type Identity } from "../store/identity.ts";
import { recordError } from "../store/last_error.ts";
import { enqueue, needsWorker, startWorker, waitingRequests } from "./queue.ts";
import { intervalOf, readSetting } from "../store/setting.ts";
import { isThrottled } from "./throttle.ts";

/** An identity, and the folder in its worktree where the session works. */
type Place = Identity & { directory: string };

/** Queues the saves that a payload calls for, and starts a worker if none will take them. */
export async function handleHook(
  payload: JsonObject,
  options: { limitHit: boolean },
): Promise<void> {
  const event = parseHookEvent(payload, options);
  const setting = event && readSetting();
  const here = event && setting && findWorktree(event.directory);
  if (!here) return;
  const trigger = (["session-start", "turn", "session-end", "limit"] as const)
    .find((moment) => moment === event.moment);
  if (!trigger) return;
  try {
    const due = (await placesOf(event, here))
      .filter(({ hash }) => trigger !== "turn" || !isThrottled(hash, intervalOf(setting)));
    if (due.length === 0) return;
    // A request stays until its save has ended, so with none there is no worker to ask about.
    const isIdle = waitingRequests().size === 0;
    for (const place of due) enqueue({ ...place, trigger, payload });
    if (isIdle || due.some(({ hash }) => needsWorker(hash))) startWorker();
  } catch (error) {
    recordError(here, `Cannot start a save: ${messageOf(error)}`);
  }
}

/** Where the session is, and where it started: the payload's folder follows the agent's `cd`. */
async function placesOf(
  { sessionId, directory, startDirectory }: HookEvent,
  here: string,
): Promise<Place[]> {
  const path = statePath("sessions", `${sessionId}.json`);
  // It holds the hash too, since working that out is a tenth of the hook's time.
  let start = parseJson(readText(path)) as Place | undefined;
  if (!start) {
    const first = startDirectory ?? directory;
    start = { ...await identify(findWorktree(first) ?? here, sessionId), directory: first };
    makePrivateFolder(statePath("sessions"));
    Deno.writeTextFileSync(path, JSON.stringify(start), { mode: 0o600 });
  }
  if (start.directory === directory && start.worktree === here) return [start];
  // The folder can have gone, or become part of a repository.
  const isStanding = findWorktree(start.directory) === start.worktree;
  if (start.worktree === here) return [isStanding ? start : { ...start, directory }];
  return [{ ...await identify(here, sessionId), directory }, ...isStanding ? [start] : []];
}
