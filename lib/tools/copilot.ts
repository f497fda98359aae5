import * as z from "zod";
import { IS_WINDOWS } from "../system/home.ts";
import type { Tool } from "./tool.ts";
import { onRow, readTranscript, toolFolder, transcriptPath } from "./transcript.ts";

const Message = z.object({
  type: z.enum(["user.message", "assistant.message"]),
  // Only a subagent's messages have a parent.
  data: z.object({ content: z.string(), parentToolCallId: z.optional(z.null()) }),
});
const Edit = z.object({
  type: z.literal("tool.execution_complete"),
  data: z.object({ fileEdits: z.array(z.object({ path: z.string() })) }),
});

const folder = () => toolFolder("COPILOT_HOME", ".copilot");

export const copilot: Tool = {
  name: "copilot",
  title: "Copilot CLI",
  setup: {
    folder,
    hookFile: {
      name: "hooks/specweave-auto-handoff.json",
      flat: true,
      blank: `{\n  "version": 1\n}\n`,
      hooks: [
        { event: "agentStop", timeout: 10 },
        { event: "errorOccurred", failure: true, timeout: 10 },
        { event: "sessionStart", timeout: 10 },
        { event: "sessionEnd", timeout: 10 },
      ],
      handler: (command, { timeout }) => (
        { type: "command", [IS_WINDOWS ? "powershell" : "bash"]: command, timeoutSec: timeout }
      ),
    },
  },
  recognises: (payload) =>
    typeof payload.timestamp === "number" ||
    /[\\/]events\.jsonl$/.test(transcriptPath(payload) ?? ""),
  readConversation: (payload) =>
    // Only `agentStop` names the transcript.
    readTranscript(
      transcriptPath(payload) ?? `${folder()}/session-state/${payload.sessionId}/events.jsonl`,
      [
        onRow(Message, ({ type, data: { content } }, found) => {
          if (type === "user.message") found.prompts.push(content);
          else found.reply = content || found.reply;
        }),
        onRow(
          Edit,
          ({ data }, { edited }) => edited.push(...data.fileEdits.map(({ path }) => path)),
        ),
      ],
    ),
  resume: (sessionId) => `copilot --resume=${sessionId}`,
};
