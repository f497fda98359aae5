import { dropLoaderVariables } from "../git/environment.ts";
import { makePrivateFolder } from "../system/files.ts";
import type { CallRecord, StepEvent, Trigger } from "../snapshot/step.ts";
import { enqueue, needsWorker, queuePath, waitingRequests } from "../store/queue.ts";
import type { Place } from "../store/sessions.ts";
import type { JsonObject } from "../system/json.ts";
import { selfCommand } from "../system/self_command.ts";
import type { Target } from "../tools/event.ts";

/** A save that a hook asks for. Its texts are redacted, but for the payload. */
export interface HookRequest extends Place {
  trigger: Trigger;
  /** When the hook fired. */
  at?: string | undefined;
  tool?: string | undefined;
  subagent?: string | undefined;
  prompt?: string | undefined;
  call?: CallRecord | undefined;
  targets?: Target[] | undefined;
  /** Where the document is to tell of the conversation. */
  payload?: JsonObject | undefined;
  /** The order of the step, if it is saved already and only its receipt is wanted. */
  savedAs?: number | undefined;
}

/** The hidden command that runs a worker. */
export const WORKER_COMMAND = "checkpoint-worker";
/**
 * The exit codes that ask the launcher to start a worker, where this process may not: just after the
 * launcher has ended, or before.
 */
export const WANTS_WORKER = { soon: 75, beforeExit: 76 };

/** The part of a request that its step records. */
export function eventOf(
  { trigger, at, sessionId, tool, subagent, prompt, call }: HookRequest,
): StepEvent {
  return {
    trigger,
    at: at ?? new Date().toISOString(),
    session: sessionId,
    tool,
    subagent,
    request: prompt,
    call,
  };
}

/** Queues requests, and starts a worker if none will take them. */
export function handToWorker(requests: HookRequest[]): void {
  // A request stays until its save has ended, so with none there is no worker to ask about.
  const isIdle = waitingRequests().size === 0;
  requests.forEach(enqueue);
  if (!isIdle && !requests.some(({ hash }) => needsWorker(hash))) return;
  // When a turn is over the tool may exit, and end all that is still in its process group.
  startWorker(requests.some(({ payload }) => payload) ? "beforeExit" : "soon");
}

/** Starts a worker in a process group of its own, holding none of our streams or the project's folder. */
export function startWorker(when: keyof typeof WANTS_WORKER = "soon"): void {
  if (Deno.permissions.querySync({ name: "run", command: Deno.execPath() }).state !== "granted") {
    Deno.exitCode = WANTS_WORKER[when];
    return;
  }
  dropLoaderVariables();
  makePrivateFolder(queuePath("locks"));
  selfCommand([WORKER_COMMAND], {
    cwd: queuePath(),
    detached: true,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).spawn().unref();
}
