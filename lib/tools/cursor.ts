import type { Tool } from "./tool.ts";
import { readTranscript } from "./transcript.ts";

/** Cursor runs Claude Code's hooks, so it needs no setup. Its transcript format is not known. */
export const cursor: Tool = {
  name: "cursor",
  title: "Cursor",
  recognises: (payload) => "cursor_version" in payload,
  readConversation: () => readTranscript(undefined, []),
};
