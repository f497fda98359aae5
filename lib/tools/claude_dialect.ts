import { commonFields, type Dialect } from "./dialect.ts";

/** Claude Code's payloads. */
export const claudeDialect: Dialect = {
  name: "claude",
  recognises: (payload) => "hook_event_name" in payload,
  read(payload) {
    // The variables can be those of another session, from which this one was started.
    const isOwn = Deno.env.get("CLAUDE_CODE_SESSION_ID") === payload.session_id;
    const startDirectory = isOwn ? Deno.env.get("CLAUDE_PROJECT_DIR") : undefined;
    return { ...commonFields(payload), startDirectory };
  },
  readers: ["Read", "Glob", "Grep", "ToolSearch", "WebFetch", "WebSearch"],
  calls: {
    Bash: { kind: "shell" },
    Monitor: { kind: "shell" },
    PowerShell: { kind: "shell", isPowerShell: true },
    Write: { kind: "write", path: "file_path" },
    Edit: { kind: "edit", path: "file_path" },
    MultiEdit: { kind: "edit", path: "file_path" },
    NotebookEdit: { kind: "edit", path: "notebook_path" },
    ExitWorktree: { kind: "leave-worktree" },
  },
};
