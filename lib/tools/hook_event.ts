// On the hook's path: plain checks, since loading a schema library would cost more than the rest.
import { isAbsolutePath } from "../system/home.ts";
import type { JsonObject } from "../system/json.ts";

/** Why a hook fired. */
export type HookTrigger = "session-start" | "turn" | "session-end" | "limit";

/** What the hook needs from any tool's payload. */
export interface HookEvent {
  sessionId: string;
  directory: string;
  trigger: HookTrigger;
}

const SESSION_ID = /^(?!.*\.\.)[\w.-]{1,128}$/;

/** Reads a payload; `undefined` if it lacks a valid session or folder, or reports no failure. */
export function parseHookEvent(
  payload: JsonObject,
  { limitHit }: { limitHit: boolean },
): HookEvent | undefined {
  const roots = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  const sessionId = payload.session_id ?? payload.sessionId ?? payload.conversation_id;
  const directory = payload.cwd ?? payload.workspaceRoot ?? roots[0];
  if (typeof sessionId !== "string" || !SESSION_ID.test(sessionId)) return;
  if (typeof directory !== "string" || !isAbsolutePath(directory)) return;
  if (directory.includes("\0")) return;
  // Codex reports every request through its failure hook.
  if (limitHit && /^(completed|success|succeeded|ok)$/.test(String(payload.status))) return;
  return { sessionId, directory, trigger: limitHit ? "limit" : triggerOf(payload) };
}

function triggerOf(payload: JsonObject): HookTrigger {
  const name = payload.hook_event_name ?? payload.hookEventName;
  // Copilot names no event.
  if (name === undefined) {
    if ("source" in payload) return "session-start";
    return "reason" in payload && payload.reason !== "end_turn" ? "session-end" : "turn";
  }
  if (/^session_?start$/i.test(String(name))) return "session-start";
  // Grok follows its session's end with one more `Stop`.
  if (/^session_?end$/i.test(String(name)) || payload.reason === "shutdown") return "session-end";
  // Cursor has no event of its own for a failure.
  return /^stop_?failure$/i.test(String(name)) || payload.status === "error" ? "limit" : "turn";
}
