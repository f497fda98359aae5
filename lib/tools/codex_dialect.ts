import { IS_WINDOWS } from "../system/home.ts";
import { commonFields, type Dialect, transcriptPath } from "./dialect.ts";

/** Codex's payloads, variables and commands. */
export const codexDialect: Dialect = {
  name: "codex",
  title: "Codex",
  recognises: (payload) =>
    "turn_id" in payload || payload.transcript_path === null ||
    /[\\/]rollout-[^\\/]*$/.test(transcriptPath(payload) ?? ""),
  read: (payload) =>
    commonFields(payload, {
      Interrupt: "interrupt",
      // It reports every request, whatever became of it.
      PostModelRequest: payload.status === "cancelled" ? "interrupt" : "limit",
    }),
  readers: ["view_image"],
  calls: {
    Bash: { kind: "shell", isPowerShell: IS_WINDOWS },
    apply_patch: { kind: "patch", text: "command" },
  },
  environment: {
    // Where it keeps its files says nothing of whether it is running.
    marks: /^CODEX_(?!HOME$)/,
    session: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    transient: /^CODEX_(SESSION_ID|THREAD_ID|CI|SANDBOX.*|MANAGED_.*)$/,
    isCloud: (env) => Boolean(env.CODEX_CLOUD),
  },
  resume: (sessionId) => `codex resume ${sessionId}`,
};
