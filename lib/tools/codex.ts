import * as z from "zod";
import { parseJson } from "../system/json.ts";
import { codexDialect } from "./codex_dialect.ts";
import { transcriptPath } from "./dialect.ts";
import { allButSpelledOut } from "./matcher.ts";
import type { Tool } from "./tool.ts";
import {
  onRow,
  readTranscript,
  sharedSkillFolder,
  TextBlocks,
  todoList,
  toolFolder,
} from "./transcript.ts";

// Codex 0.177 wraps each event in an `item`; 0.130 does not.
const event = <T extends z.core.$ZodShape>(shape: T) =>
  z.object({ type: z.literal("event_msg"), payload: z.object(shape) });
const Message = event({
  item: z.object({ type: z.enum(["UserMessage", "AgentMessage"]), content: TextBlocks }),
});
const OlderMessage = event({
  type: z.enum(["user_message", "agent_message"]),
  message: z.string(),
});
const changes = z.record(z.string(), z.unknown());
const Edit = event({ item: z.object({ type: z.literal("FileChange"), changes }) });
const OlderEdit = event({ type: z.literal("patch_apply_end"), changes });
const PlanCall = z.object({
  payload: z.object({ name: z.literal("update_plan"), arguments: z.string() }),
});
const Plan = z.object({ plan: todoList("step") });

const folder = () => toolFolder("CODEX_HOME", ".codex");
// Approval belongs to the matcher too: a change here makes every user approve again.
const matcher = allButSpelledOut(codexDialect.readers);

export const codex: Tool = {
  ...codexDialect,
  setup: {
    skillFolder: sharedSkillFolder,
    folder,
    hookFile: {
      name: "hooks.json",
      positional: true,
      allowedKeys: ["hooks", "description"],
      hooks: [
        { event: "Stop", moment: "turn", timeout: 10 },
        { event: "PostModelRequest", moment: "limit", timeout: 10 },
        { event: "SessionStart", moment: "session-start", timeout: 10 },
        // Codex allows no more than 3 seconds here, or at an interrupt.
        { event: "SessionEnd", moment: "session-end", timeout: 3 },
        { event: "UserPromptSubmit", moment: "prompt", timeout: 10 },
        { event: "SubagentStop", moment: "subagent-end", timeout: 10 },
        { event: "Interrupt", moment: "interrupt", timeout: 3 },
        { event: "PreToolUse", moment: "before-call", matcher, timeout: 10 },
        { event: "PostToolUse", moment: "after-call", matcher, timeout: 10 },
      ],
    },
    findObstacle: async ({ hooks }) =>
      (await import("./codex_trust.ts")).findTrustObstacle(folder(), hooks),
  },
  replyField: "last_assistant_message",
  readConversation: (payload) =>
    readTranscript(transcriptPath(payload), [
      onRow(Message, ({ payload: { item } }, found) => {
        if (item.type === "UserMessage") found.prompts.push(item.content.join("\n"));
        else found.reply = item.content.join("\n");
      }),
      onRow(OlderMessage, ({ payload: { type, message } }, found) => {
        if (type === "user_message") found.prompts.push(message);
        else found.reply = message;
      }),
      onRow(Edit, ({ payload }, { edited }) => edited.push(...Object.keys(payload.item.changes))),
      onRow(OlderEdit, ({ payload }, { edited }) => edited.push(...Object.keys(payload.changes))),
      onRow(PlanCall, ({ payload }, found) => {
        found.todos = Plan.safeParse(parseJson(payload.arguments)).data?.plan ?? found.todos;
      }),
    ]),
  start: { withPrompt: (prompt) => [prompt] },
};
