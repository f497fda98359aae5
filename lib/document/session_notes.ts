import * as z from "zod";
import { redact } from "../secrets/redact.ts";
import { ifExists } from "../system/files.ts";
import type { JsonObject } from "../system/json.ts";
import { oneLine } from "../system/text.ts";
import type { HookTrigger } from "../tools/hook_event.ts";
import type { Conversation, Tool } from "../tools/tool.ts";
import { toolNamed, toolOf } from "../tools/tools.ts";
import { transcriptPath } from "../tools/transcript.ts";

/** The part of a conversation that we keep: redacted, and short enough for one page. */
export const SessionNotes = z.object({
  tool: z.optional(z.string()),
  transcript: z.optional(z.string()),
  /** The opening request, then the latest ones. */
  requests: z.array(z.string()),
  reply: z.optional(z.string()),
  todos: z.array(z.string()),
  moreTodos: z.number(),
});
export type SessionNotes = z.infer<typeof SessionNotes>;

/** A conversation, and where it came from. */
export type SourcedConversation = Conversation & Pick<SessionNotes, "tool" | "transcript">;

const LENGTH = { opening: 700, request: 350, reply: 1400, todo: 110 };
const MOST = { latestRequests: 2, todos: 8 };

/** Reads what hook events, oldest first, tell of their session. What cannot be read is left out. */
export function readConversation(
  events: { payload: JsonObject; trigger: HookTrigger }[],
): SourcedConversation {
  // Not every event of a tool names its transcript.
  const payload: JsonObject = Object.assign({}, ...events.map(({ payload }) => payload));
  const tool = toolOf(payload);
  const source = { tool: tool?.name, transcript: transcriptPath(payload) };
  const conversation = tryRead(tool, payload);
  // The transcript can be a turn behind. After a failure these fields hold the error text.
  const turn = events.findLast(({ trigger }) => trigger === "turn")?.payload;
  const said = turn?.last_assistant_message ?? turn?.lastAssistantMessage ?? turn?.prompt_response;
  const reply = typeof said === "string" && said.trim() ? said : conversation.reply;
  return { ...conversation, ...source, reply };
}

/** Picks and redacts what the document shows, falling back on what an earlier save knew. */
export async function summarise(
  { tool, transcript, prompts, reply, todos }: SourcedConversation,
  earlier?: SessionNotes,
): Promise<SessionNotes> {
  const [opening, ...later] = prompts.filter((prompt) => prompt.trim());
  const open = todos.filter(({ status }) => !/^(completed|cancell?ed|deleted|done)$/.test(status));
  const isSilent = opening === undefined && todos.length === 0;
  const shownTodos = await Promise.all(
    open.slice(0, MOST.todos).map(async ({ text, status }) =>
      oneLine(await redact(text, LENGTH.todo)) + (status === "in_progress" ? " (in progress)" : "")
    ),
  );
  return {
    tool: tool ?? earlier?.tool,
    transcript: transcript ?? earlier?.transcript,
    requests: opening === undefined ? earlier?.requests ?? [] : await Promise.all([
      redact(opening, LENGTH.opening),
      ...later.slice(-MOST.latestRequests).map((prompt) => redact(prompt, LENGTH.request)),
    ]),
    reply: reply ? await redactReply(reply) : earlier?.reply,
    todos: isSilent ? earlier?.todos ?? [] : shownTodos,
    moreTodos: open.length - shownTodos.length,
  };
}

/** Saved notes brought up to date: the turns since may have been throttled. */
export async function refreshNotes(
  saved: SessionNotes,
  { sessionId, savedAt }: { sessionId: string; savedAt: string },
): Promise<SessionNotes> {
  const { tool, transcript } = saved;
  const written = transcript && ifExists(() => Deno.statSync(transcript).mtime);
  if (!written || written.getTime() <= Date.parse(savedAt)) return saved;
  const payload = { transcript_path: transcript, session_id: sessionId };
  return await summarise({ ...tryRead(toolNamed(tool), payload), tool, transcript }, saved);
}

function tryRead(tool: Tool | undefined, payload: JsonObject): Conversation {
  try {
    if (tool) return tool.readConversation(payload);
  } catch {
    // Whatever is wrong with a transcript, the files must still be saved.
  }
  return { prompts: [], todos: [], edited: [] };
}

/** A long reply ends with what comes next, so it is cut in the middle. */
async function redactReply(reply: string): Promise<string> {
  const text = await redact(reply, 2 ** 16);
  if (text.length <= LENGTH.reply) return text;
  const half = LENGTH.reply / 2;
  const [start, end] = [text.slice(0, half), text.slice(-half)];
  return `${start.replace(/\s\S{0,40}$/, "")} […] ${end.replace(/^\S{0,40}\s/, "")}`.toWellFormed();
}
