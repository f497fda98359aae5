import { IS_WINDOWS } from "../system/home.ts";
import { asObject } from "../system/json.ts";
import { commonFields, type Dialect, transcriptPath } from "./dialect.ts";

/** Gemini CLI's payloads. Nothing marks a subagent's own calls. */
export const geminiDialect: Dialect = {
  name: "gemini",
  title: "Gemini CLI",
  recognises: (payload) =>
    /^(Before|After)(Agent|Tool)$/.test(String(payload.hook_event_name)) ||
    /[\\/]chats[\\/]session-[^\\/]*$/.test(transcriptPath(payload) ?? ""),
  read(payload) {
    const fields = commonFields(payload, {
      BeforeAgent: "prompt",
      BeforeTool: "before-call",
      AfterTool: payload.tool_name === "invoke_agent" ? "subagent-end" : "after-call",
    });
    const hasEnded = fields.moment === "subagent-end";
    const subagent = hasEnded ? asObject(payload.tool_input)?.agent_name ?? "subagent" : undefined;
    return { ...fields, subagent, startDirectory: payload.cwd };
  },
  readers: ["read_file", "read_many_files", "list_directory", "glob", "grep_search"],
  calls: {
    run_shell_command: { kind: "shell", folder: "dir_path", isPowerShell: IS_WINDOWS },
    write_file: { kind: "write", path: "file_path" },
    replace: { kind: "edit", path: "file_path" },
  },
  environment: {
    marks: /^GEMINI_CLI$/,
    transient: /^GEMINI_(CLI|SESSION_ID|PROJECT_DIR)$/,
  },
  resume: (sessionId) => `gemini --resume ${sessionId}`,
};
