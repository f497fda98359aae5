import * as z from "zod";
import { grokDialect } from "./grok_dialect.ts";
import { transcriptPath } from "./dialect.ts";
import { allButSpelledOut } from "./matcher.ts";
import type { Tool } from "./tool.ts";
import { onRow, readTranscript, sharedSkillFolder, todoList, toolFolder } from "./transcript.ts";

const update = <T extends z.core.$ZodShape>(shape: T) =>
  z.object({ params: z.object({ update: z.object(shape) }) });
const Update = update({
  sessionUpdate: z.string(),
  content: z.catch(z.object({ text: z.string() }), { text: "" }),
});
const Plan = update({ sessionUpdate: z.literal("plan"), entries: todoList("content") });
const Edit = update({
  kind: z.literal("edit"),
  locations: z.array(z.object({ path: z.string() })),
});

// It tries a matcher on Claude Code's name for a tool as well as on its own.
const matcher = allButSpelledOut([...grokDialect.readers, "Read", "Glob", "Grep"]);

export const grok: Tool = {
  ...grokDialect,
  setup: {
    skillFolder: sharedSkillFolder,
    folder: () => toolFolder("GROK_HOME", ".grok"),
    hookFile: {
      name: "hooks/specweave-auto-handoff.json",
      hooks: [
        { event: "Stop", moment: "turn", timeout: 10 },
        { event: "StopFailure", moment: "limit", outliveTerm: true, timeout: 10 },
        { event: "SessionStart", moment: "session-start", timeout: 10 },
        { event: "SessionEnd", moment: "session-end", timeout: 10 },
        { event: "UserPromptSubmit", moment: "prompt", timeout: 10 },
        { event: "SubagentStop", moment: "subagent-end", timeout: 10 },
        { event: "StopCancelled", moment: "interrupt", timeout: 10 },
        { event: "PreToolUse", moment: "before-call", matcher, timeout: 10 },
        { event: "PostToolUse", moment: "after-call", matcher, timeout: 10 },
      ],
    },
  },
  replyField: "lastAssistantMessage",
  readConversation(payload) {
    let previous = "";
    return readTranscript(transcriptPath(payload), [
      // A message arrives in chunks; any other update but a hook's ends it.
      onRow(Update, ({ params: { update: { sessionUpdate: kind, content } } }, found) => {
        if (kind === "user_message_chunk") {
          found.prompts.push((kind === previous ? found.prompts.pop() : "") + content.text);
        } else if (kind === "agent_message_chunk") {
          found.reply = (kind === previous ? found.reply : "") + content.text;
        }
        if (kind !== "hook_execution") previous = kind;
      }),
      onRow(Plan, ({ params }, found) => found.todos = params.update.entries),
      onRow(Edit, ({ params }, { edited }) => {
        edited.push(...params.update.locations.map(({ path }) => path));
      }),
    ]);
  },
  start: {
    withPrompt: (prompt) => [prompt],
    mention: (path) => /^[\w./-]+$/.test(path) ? `@${path}` : undefined,
  },
};
