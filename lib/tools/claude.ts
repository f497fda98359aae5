import * as z from "zod";
import { listNames, readText } from "../system/files.ts";
import { IS_WINDOWS, parentOf, tildePath } from "../system/home.ts";
import { readJson } from "../system/json.ts";
import { claudeDialect } from "./claude_dialect.ts";
import { transcriptPath } from "./dialect.ts";
import { allBut } from "./matcher.ts";
import type { Todo, Tool } from "./tool.ts";
import { onRow, readTranscript, TextBlocks, todoList, toolFolder } from "./transcript.ts";

const unset = z.optional(z.literal(false));
const Prompt = z.object({
  type: z.literal("user"),
  isMeta: unset,
  isSidechain: unset,
  isCompactSummary: unset,
  message: z.object({ content: TextBlocks }),
});
const Reply = z.object({
  type: z.literal("assistant"),
  isSidechain: unset,
  isApiErrorMessage: unset,
  message: z.object({ content: TextBlocks, model: z.optional(z.string()) }),
});
const Edit = z.object({ toolUseResult: z.object({ filePath: z.string() }) });
const TodosWritten = z.object({
  isSidechain: unset,
  toolUseResult: z.object({ newTodos: todoList("content") }),
});
const Task = z.object({ id: z.string(), subject: z.string(), status: z.optional(z.string()) });
const TaskCreated = z.object({ toolUseResult: z.object({ task: Task }) });
const TaskUpdated = z.object({
  toolUseResult: z.object({ taskId: z.string(), statusChange: z.object({ to: z.string() }) }),
});

/** Rows that Claude Code writes in the user's name. */
const NOT_A_PROMPT =
  /^\s*(<(command-|local-command-|system-reminder|task-notification|bash-|ide_)|\[Request interrupted)/;
const SLASH_COMMAND = /<command-name>(.*)<\/command-name>[^]*<command-args>([^]+)<\/command-args>/;

const folder = () => toolFolder("CLAUDE_CONFIG_DIR", ".claude");
// Grok runs these hooks too. It skips those with a look-ahead, so only its own fire around a call.
const matcher = allBut(claudeDialect.readers);

export const claude: Tool = {
  ...claudeDialect,
  setup: {
    folder,
    always: true,
    hasStatusLine: true,
    skillFolder: () => `${folder()}/skills`,
    commandFolder: "commands",
    hookFile: {
      name: "settings.json",
      bom: true,
      hooks: [
        { event: "Stop", moment: "turn", timeout: 10 },
        { event: "StopFailure", moment: "limit", outliveTerm: true, timeout: 10 },
        { event: "SessionStart", moment: "session-start", timeout: 10 },
        { event: "SessionEnd", moment: "session-end", timeout: 10 },
        { event: "UserPromptSubmit", moment: "prompt", timeout: 10 },
        { event: "SubagentStop", moment: "subagent-end", timeout: 10 },
        { event: "PreToolUse", moment: "before-call", matcher, timeout: 10 },
        { event: "PostToolUse", moment: "after-call", matcher, timeout: 10 },
        { event: "PostToolUseFailure", moment: "after-call", matcher, timeout: 10 },
      ],
      handler: (command, { timeout }) => (
        { type: "command", command, timeout, ...IS_WINDOWS && { shell: "powershell" } }
      ),
    },
    hasFlowDeck: () =>
      /flowdeck/i.test(readText(`${folder()}/plugins/installed_plugins.json`) ?? ""),
    findObstacle({ worktree }) {
      const project = worktree ? ["settings.local.json", "settings.json"] : [];
      // The first file that says anything decides.
      for (
        const path of [
          ...project.map((name) => `${worktree}/.claude/${name}`),
          `${folder()}/settings.json`,
        ]
      ) {
        const off = readJson(path, z.object({ disableAllHooks: z.boolean() }))?.disableAllHooks;
        if (off === false) return;
        const fix = `Remove it from ${tildePath(path)}`;
        if (off) return { state: "disabled", detail: "disableAllHooks is set", fix };
      }
    },
  },
  replyField: "last_assistant_message",
  readConversation(payload) {
    const path = transcriptPath(payload);
    const tasks = new Map<string, Todo>();
    const addTask = ({ id, subject, status }: z.infer<typeof Task>) =>
      tasks.set(id, { text: subject, status: status ?? "pending" });
    const conversation = readTranscript(path, [
      onRow(Prompt, ({ message }, { prompts }) => prompts.push(typedText(message.content))),
      onRow(Reply, ({ message: { content, model } }, found) => {
        if (content.length > 0 && model !== "<synthetic>") found.reply = content.join("\n");
      }),
      onRow(Edit, ({ toolUseResult }, { edited }) => edited.push(toolUseResult.filePath)),
      onRow(TodosWritten, ({ toolUseResult }, found) => found.todos = toolUseResult.newTodos),
      onRow(TaskCreated, ({ toolUseResult }) => addTask(toolUseResult.task)),
      onRow(TaskUpdated, ({ toolUseResult: { taskId, statusChange } }) => {
        const task = tasks.get(taskId);
        if (task) task.status = statusChange.to;
      }),
    ]);
    // These files are current even where the rows lie in the unread middle of the transcript.
    const taskFolder = path && `${parentOf(parentOf(parentOf(path)))}/tasks/${payload.session_id}`;
    for (
      const name of taskFolder ? listNames(taskFolder).filter((n) => /^\d+\.json$/.test(n)) : []
    ) {
      const task = readJson(`${taskFolder}/${name}`, Task);
      if (task) addTask(task);
    }
    return tasks.size > 0 ? { ...conversation, todos: [...tasks.values()] } : conversation;
  },
  start: {
    withPrompt: (prompt) => [prompt],
    mention: (path) => /["#]/.test(path) ? undefined : `@"${path}"`,
  },
};

/** What the user typed; a slash command counts if it was given something to do. */
function typedText(blocks: string[]): string {
  return blocks.flatMap((text) =>
    NOT_A_PROMPT.test(text)
      ? SLASH_COMMAND.exec(text.slice(0, 2 ** 14))?.slice(1).join(" ") ?? []
      : text
  ).join("\n");
}
