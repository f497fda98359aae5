import * as z from "zod";
import { homeDir } from "../system/home.ts";
import { geminiDialect } from "./gemini_dialect.ts";
import { transcriptPath } from "./dialect.ts";
import { allBut } from "./matcher.ts";
import type { Tool } from "./tool.ts";
import { onRow, readTranscript, TextBlocks, todoList } from "./transcript.ts";

const Message = z.object({ id: z.string(), type: z.enum(["user", "gemini"]), content: TextBlocks });
const Rewind = z.object({ $rewindTo: z.string() });
const Calls = z.object({
  toolCalls: z.array(z.object({
    name: z.string(),
    status: z.string(),
    args: z.catch(
      z.object({ file_path: z.optional(z.string()), todos: z.optional(todoList("description")) }),
      {},
    ),
  })),
});
const Settings = z.object({
  hooksConfig: z.object({
    enabled: z.optional(z.boolean()),
    disabled: z.optional(z.array(z.unknown())),
  }),
});

const home = () => Deno.env.get("GEMINI_CLI_HOME") || homeDir();
// A subagent's calls fire their own hooks, and its end has one of its own.
const matcher = allBut([...geminiDialect.readers, "invoke_agent"]);

export const gemini: Tool = {
  ...geminiDialect,
  setup: {
    folder: () => `${home()}/.gemini`,
    skillFolder: () => `${home()}/.agents/skills`,
    hookFile: {
      name: "settings.json",
      comments: true,
      hooks: [
        { event: "AfterAgent", moment: "turn", timeout: 10_000 },
        { event: "SessionStart", moment: "session-start", timeout: 10_000 },
        { event: "SessionEnd", moment: "session-end", timeout: 10_000 },
        { event: "BeforeAgent", moment: "prompt", timeout: 10_000 },
        { event: "AfterTool", moment: "subagent-end", matcher: "^invoke_agent$", timeout: 10_000 },
        { event: "BeforeTool", moment: "before-call", matcher, timeout: 10_000 },
        { event: "AfterTool", moment: "after-call", matcher, timeout: 10_000 },
      ],
    },
    findObstacle({ settings, hooks }) {
      const { enabled, disabled } = Settings.safeParse(settings).data?.hooksConfig ?? {};
      const off = enabled === false ||
        hooks.some(({ handler }) => disabled?.includes(handler.command));
      const fix = "Change hooksConfig in settings.json";
      if (off) return { state: "disabled", detail: "switched off under hooksConfig", fix };
    },
  },
  replyField: "prompt_response",
  readConversation(payload) {
    // A repeated id replaces the earlier row.
    const messages = new Map<string, z.infer<typeof Message>>();
    const conversation = readTranscript(transcriptPath(payload), [
      onRow(Message, (message) => messages.set(message.id, message)),
      onRow(Rewind, ({ $rewindTo }) => {
        const ids = [...messages.keys()];
        if (messages.has($rewindTo)) {
          ids.slice(ids.indexOf($rewindTo)).map((id) => messages.delete(id));
        }
      }),
      onRow(Calls, ({ toolCalls }, found) => {
        for (const { name, args } of toolCalls.filter(({ status }) => status === "success")) {
          if (name === "write_todos") found.todos = args.todos ?? [];
          if (/^(write_file|replace)$/.test(name) && args.file_path) {
            found.edited.push(args.file_path);
          }
        }
      }),
    ]);
    for (const { type, content } of messages.values()) {
      const text = content.join("\n");
      if (type === "gemini") conversation.reply = text || conversation.reply;
      // The content of files named with `@` is appended to what the user typed.
      else if (!text.startsWith("<session_context>")) {
        conversation.prompts.push(text.split("--- Content from referenced files ---")[0]!);
      }
    }
    const { prompt } = payload;
    if (typeof prompt === "string" && conversation.prompts.length === 0) {
      conversation.prompts = [prompt];
    }
    return conversation;
  },
  // It asks before reading a mentioned file that is outside the workspace.
  start: { withPrompt: (prompt) => ["-i", prompt] },
};
