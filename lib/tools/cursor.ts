import { cursorDialect } from "./cursor_dialect.ts";
import type { Tool } from "./tool.ts";
import { readTranscript } from "./transcript.ts";

/** Cursor runs Claude Code's hooks, so it needs no setup. Its transcript format is not known. */
export const cursor: Tool = {
  ...cursorDialect,
  readConversation: () => readTranscript(undefined, []),
};
