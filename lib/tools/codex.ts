import * as z from "zod";
import { parseJson } from "../system/json.ts";
import type { Tool } from "./tool.ts";
import {
  onRow,
  readTranscript,
  TextBlocks,
  todoList,
  toolFolder,
  transcriptPath,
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

export const codex: Tool = {
  name: "codex",
  title: "Codex",
  setup: {
    folder,
    hookFile: {
      name: "hooks.json",
      positional: true,
      allowedKeys: ["hooks", "description"],
      hooks: [
        { event: "Stop", timeout: 10 },
        { event: "PostModelRequest", failure: true, timeout: 10 },
        { event: "SessionStart", timeout: 10 },
        { event: "SessionEnd", timeout: 3 },
      ],
    },
    findObstacle: async ({ hooks }) =>
      (await import("./codex_trust.ts")).findTrustObstacle(folder(), hooks),
  },
  recognises: (payload) =>
    "turn_id" in payload || payload.transcript_path === null ||
    /[\\/]rollout-[^\\/]*$/.test(transcriptPath(payload) ?? ""),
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
  resume: (sessionId) => `codex resume ${sessionId}`,
};
