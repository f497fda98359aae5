import { IS_WINDOWS } from "../system/home.ts";
import { commonFields, type Dialect, transcriptPath } from "./dialect.ts";

/** Codex's payloads. */
export const codexDialect: Dialect = {
  name: "codex",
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
};
