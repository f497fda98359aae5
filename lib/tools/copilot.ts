import * as z from "zod";
import { ifExists } from "../system/files.ts";
import { IS_WINDOWS, parentOf } from "../system/home.ts";
import { delay } from "../system/time.ts";
import { copilotDialect } from "./copilot_dialect.ts";
import { transcriptPath } from "./dialect.ts";
import { allButSpelledOut } from "./matcher.ts";
import type { Conversation, Todo, Tool } from "./tool.ts";
import { onRow, readTranscript, sharedSkillFolder, todoList, toolFolder } from "./transcript.ts";

const Message = z.object({
  type: z.enum(["user.message", "assistant.message"]),
  // Only a subagent's messages have a parent.
  data: z.object({ content: z.string(), parentToolCallId: z.optional(z.null()) }),
});
const Edit = z.object({
  type: z.literal("tool.execution_complete"),
  data: z.object({ fileEdits: z.array(z.object({ path: z.string() })) }),
});
const Dated = z.object({ timestamp: z.string() });

/** Milliseconds after an event for which the transcript is given time to catch up. */
const MAX_TRANSCRIPT_LAG = 2000;

const folder = () => toolFolder("COPILOT_HOME", ".copilot");
const matcher = allButSpelledOut(copilotDialect.readers);

export const copilot: Tool = {
  ...copilotDialect,
  setup: {
    skillFolder: sharedSkillFolder,
    folder,
    hookFile: {
      name: "hooks/specweave-auto-handoff.json",
      flat: true,
      blank: `{\n  "version": 1\n}\n`,
      hooks: [
        { event: "agentStop", moment: "turn", timeout: 10 },
        { event: "errorOccurred", moment: "limit", timeout: 10 },
        { event: "sessionStart", moment: "session-start", timeout: 10 },
        { event: "sessionEnd", moment: "session-end", timeout: 10 },
        { event: "userPromptSubmitted", moment: "prompt", timeout: 10 },
        { event: "subagentStop", moment: "subagent-end", timeout: 10 },
        { event: "preToolUse", moment: "before-call", matcher, timeout: 10 },
        { event: "postToolUse", moment: "after-call", matcher, timeout: 10 },
      ],
      handler: (command, { timeout }) => (
        { type: "command", [IS_WINDOWS ? "powershell" : "bash"]: command, timeoutSec: timeout }
      ),
    },
  },
  async readConversation(payload) {
    // Only `agentStop` names the transcript.
    const path = transcriptPath(payload) ??
      `${folder()}/session-state/${payload.sessionId}/events.jsonl`;
    // At a session's start there is nothing to wait for.
    const isEnding = ["stopReason", "errorContext", "reason"].some((key) => key in payload);
    const conversation = await readUpTo(path, isEnding ? Number(payload.timestamp) : 0);
    return { ...conversation, todos: await readTodos(`${parentOf(path)}/session.db`) };
  },
  // It does not send the text of a mentioned file.
  start: { withPrompt: (prompt) => ["-i", prompt] },
};

/**
 * Reads the transcript once it has reached `time`. Copilot holds rows back until it has been idle
 * for 100 ms, so after a quick turn the file may not even exist yet.
 */
async function readUpTo(path: string, time: number): Promise<Conversation> {
  while (true) {
    let reached = 0;
    const conversation = readTranscript(path, [
      onRow(Message, ({ type, data: { content } }, found) => {
        if (type === "user.message") found.prompts.push(content);
        else found.reply = content || found.reply;
      }),
      onRow(Edit, ({ data }, { edited }) => edited.push(...data.fileEdits.map(({ path }) => path))),
      onRow(Dated, ({ timestamp }) => reached = Date.parse(timestamp)),
    ]);
    const isMoreComing = reached < time && Math.abs(Date.now() - time) < MAX_TRANSCRIPT_LAG;
    if (!isMoreComing) return conversation;
    await delay(100);
  }
}

/** The model keeps its todos in a table, by writing SQL. */
async function readTodos(path: string): Promise<Todo[]> {
  if (!ifExists(() => Deno.statSync(path).isFile)) return [];
  // Loaded here, so that other tools' saves do not pay for it.
  const { DatabaseSync } = await import("node:sqlite");
  try {
    using database = new DatabaseSync(path, { readOnly: true });
    const query = "SELECT substr(title, 1, 9000) AS title, status FROM todos LIMIT 200";
    return todoList("title").parse(database.prepare(query).all());
  } catch {
    // It is being written, or has another shape; the rest of the conversation still stands.
    return [];
  }
}
