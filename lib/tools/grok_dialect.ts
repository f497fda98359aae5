import { IS_WINDOWS } from "../system/home.ts";
import { parseJson } from "../system/json.ts";
import { commonFields, type Dialect, momentOf } from "./dialect.ts";

/** Grok Build's payloads. Not every version adds the snake_case copies of its fields. */
export const grokDialect: Dialect = {
  name: "grok",
  title: "Grok Build",
  recognises: (payload) => "hookEventName" in payload || "workspaceRoot" in payload,
  read(payload) {
    const common = commonFields(payload);
    const input = payload.toolInput ?? common.callInput;
    return {
      ...common,
      moment: momentOf(payload.hookEventName ?? payload.hook_event_name, {
        StopCancelled: "interrupt",
        // One more `Stop` follows the session's end.
        Stop: payload.reason === "shutdown" ? "session-end" : "turn",
      }),
      directory: payload.cwd ?? payload.workspaceRoot,
      // A subagent has a session of its own, and its payloads do not name the parent's.
      subagent: payload.subagentId ?? (payload.subagentType ? common.sessionId : undefined),
      callId: payload.toolUseId ?? common.callId,
      callName: payload.toolName ?? common.callName,
      callInput: typeof input === "string" ? salvage(input) : input,
    };
  },
  readers: ["read_file", "list_dir", "grep"],
  calls: {
    run_terminal_command: { kind: "shell", isPowerShell: IS_WINDOWS },
    monitor: { kind: "shell", isPowerShell: IS_WINDOWS },
    write: { kind: "write", path: "file_path" },
    search_replace: { kind: "edit", path: "file_path" },
  },
  environment: {
    marks: /^GROK_(?!HOME$)/,
    transient: /^GROK_(AGENT|SESSION_ID|WORKSPACE_ROOT|HOOK_.*)$/,
  },
  resume: (sessionId) => `grok --resume ${sessionId}`,
};

/** Long arguments arrive as JSON that was cut short. */
function salvage(json: string): { file_path: unknown; command: string | undefined } {
  const path = /[{,]\s*"file_path"\s*:\s*("(?:[^"\\]|\\.)*")/.exec(json)?.[1];
  const start = /[{,]\s*"command"\s*:\s*("(?:[^"\\]|\\[^u]|\\u\w{4})*)/.exec(json)?.[1];
  const command = start && parseJson(`${start}"`);
  // The added line is no known reader, so what was cut off never passes as read-only.
  return { file_path: parseJson(path), command: command ? `${command}\n…` : undefined };
}
