// The hook's whole job. It runs on every turn: no git, and no import that costs a millisecond.
import { findWorktree } from "../git/find_worktree.ts";
import { messageOf } from "../system/failure.ts";
import { makePrivateFolder, readText } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import type { JsonObject } from "../system/json.ts";
import { type HookEvent, parseHookEvent } from "../tools/hook_event.ts";
import { identify } from "./identity.ts";
import { recordError } from "./last_error.ts";
import { enqueue, needsWorker, startWorker } from "./queue.ts";
import { intervalOf, readSetting } from "./setting.ts";
import { isThrottled } from "./throttle.ts";

/** Queues the saves that a payload calls for, and starts a worker if none will take them. */
export async function handleHook(
  payload: JsonObject,
  options: { limitHit: boolean },
): Promise<void> {
  const event = parseHookEvent(payload, options);
  const setting = event && readSetting();
  const here = event && setting && findWorktree(event.directory);
  if (!here) return;
  const { sessionId, trigger } = event;
  try {
    const start = startingDirectory(event);
    const folders = new Map([[here, event.directory]]);
    const startingWorktree = start !== event.directory && findWorktree(start);
    if (startingWorktree) folders.set(startingWorktree, start);
    const due: string[] = [];
    for (const [worktree, directory] of folders) {
      const identity = await identify(worktree, sessionId);
      if (trigger === "turn" && isThrottled(identity.hash, intervalOf(setting))) continue;
      enqueue({ ...identity, trigger, directory, payload });
      due.push(identity.hash);
    }
    if (due.some(needsWorker)) startWorker();
  } catch (error) {
    recordError(here, `Cannot start a save: ${messageOf(error)}`);
  }
}

/** Where the session started. The payload's folder follows the agent's `cd`. */
function startingDirectory({ sessionId, directory }: HookEvent): string {
  const path = statePath("sessions", `${sessionId}.start`);
  const known = readText(path);
  if (known) return known;
  // Claude Code can pick the hook up mid-session, but then it still says where it started.
  const isClaude = Deno.env.get("CLAUDE_CODE_SESSION_ID") === sessionId;
  const start = isClaude && Deno.env.get("CLAUDE_PROJECT_DIR") || directory;
  makePrivateFolder(statePath("sessions"));
  Deno.writeTextFileSync(path, start, { mode: 0o600 });
  return start;
}
