import { type JsonObject, parseJson } from "../system/json.ts";
import { commonFields, type Dialect, textOf, transcriptPath } from "./dialect.ts";
import type { Moment } from "./event.ts";

/** Copilot CLI's payloads, in its own form and in the one that it sends to Claude Code's events. */
export const copilotDialect: Dialect = {
  name: "copilot",
  title: "Copilot CLI",
  recognises: (payload) =>
    typeof payload.timestamp === "number" ||
    /[\\/]events\.jsonl$/.test(transcriptPath(payload) ?? "") ||
    // Of the tools that send a time, it alone can leave out the transcript.
    ("timestamp" in payload && "tool_name" in payload && !("hookEventName" in payload) &&
      !("transcript_path" in payload)),
  read(payload) {
    const common = commonFields(payload);
    const input = payload.toolArgs ?? common.callInput;
    return {
      ...common,
      moment: "hook_event_name" in payload ? common.moment : guessMoment(payload),
      sessionId: payload.parentAgentId ?? common.sessionId,
      subagent: payload.parentAgentId ? payload.agentId : undefined,
      callName: payload.toolName ?? common.callName,
      // Some versions send the arguments as JSON text.
      callInput: parseJson(textOf(input)) ?? input,
    };
  },
  readers: ["view", "glob", "grep", "rg"],
  calls: {
    bash: { kind: "shell" },
    Bash: { kind: "shell" },
    powershell: { kind: "shell", isPowerShell: true },
    create: { kind: "write", path: "path" },
    Write: { kind: "write", path: "path" },
    edit: { kind: "edit", path: "path" },
    Edit: { kind: "edit", path: "path" },
    apply_patch: { kind: "patch" },
  },
  environment: {
    marks: /^COPILOT_(AGENT|CLI)$/,
    transient: /^COPILOT_(AGENT|AGENT_SESSION_ID|CLI|PROJECT_DIR)$/,
  },
  resume: (sessionId) => `copilot --resume=${sessionId}`,
};

/** Its own form names no event. */
function guessMoment(payload: JsonObject): Moment {
  if ("toolName" in payload) {
    return "toolResult" in payload || "error" in payload ? "after-call" : "before-call";
  }
  if ("source" in payload) return "session-start";
  if ("prompt" in payload) return "prompt";
  if ("errorContext" in payload) return "limit";
  return "reason" in payload ? "session-end" : "turn";
}
