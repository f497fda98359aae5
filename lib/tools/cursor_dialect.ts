import { IS_WINDOWS } from "../system/home.ts";
import { commonFields, type Dialect, textOf } from "./dialect.ts";

/** Cursor's payloads, which reach us through Claude Code's hooks. */
export const cursorDialect: Dialect = {
  name: "cursor",
  title: "Cursor",
  recognises: (payload) => "cursor_version" in payload || "workspace_roots" in payload,
  read(payload) {
    const { status, workspace_roots: roots } = payload;
    const root = nativePath(Array.isArray(roots) ? roots[0] : undefined);
    const common = commonFields(payload, {
      BeforeSubmitPrompt: "prompt",
      // It has no events of its own for these.
      Stop: status === "error" ? "limit" : status === "aborted" ? "interrupt" : "turn",
    });
    return {
      ...common,
      sessionId: common.sessionId ?? payload.conversation_id,
      directory: nativePath(payload.cwd) ?? root,
      startDirectory: root,
    };
  },
  readers: ["Read", "Grep"],
  calls: {
    Shell: { kind: "shell", folder: "working_directory", isPowerShell: IS_WINDOWS },
    Write: { kind: "write", path: "file_path" },
    Delete: { kind: "write", path: "file_path" },
  },
  environment: {
    marks: /^CURSOR_(AGENT|TRACE_ID)$/,
    transient: /^CURSOR_(AGENT|TRACE_ID)$/,
  },
};

/** On Windows its folders come as the path of a URL, `/c:/Users/me`. */
export function nativePath(value: unknown, isWindows = IS_WINDOWS): string | undefined {
  const path = textOf(value);
  return isWindows ? path?.replace(/^\/([a-z]):/i, (_, drive) => `${drive.toUpperCase()}:`) : path;
}
