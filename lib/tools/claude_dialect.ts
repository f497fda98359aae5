import { commonFields, type Dialect } from "./dialect.ts";

/** Claude Code's payloads, variables and commands. */
export const claudeDialect: Dialect = {
  name: "claude",
  title: "Claude Code",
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
  environment: {
    marks: /^(CLAUDECODE|CLAUDE_CODE)$/,
    session: ["CLAUDE_CODE_SESSION_ID"],
    transient:
      /^CLAUDE(CODE|_CODE|_PROJECT_DIR|_ENV_FILE|_CODE_(SESSION_ID|ENTRYPOINT|CHILD_SESSION))$/,
    isCloud: (env) => env.CLAUDE_CODE_REMOTE === "true",
  },
  resume: (sessionId) => `claude --resume ${sessionId}`,
};
