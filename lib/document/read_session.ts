import { redact } from "../secrets/redact.ts";
import { ifExists } from "../system/files.ts";
import type { JsonObject } from "../system/json.ts";
import { oneLine } from "../system/text.ts";
import type { Conversation, Tool } from "../tools/tool.ts";
import { toolNamed, toolOf } from "../tools/tools.ts";
import { transcriptPath } from "../tools/dialect.ts";
import type { SessionNotes, Trigger } from "../snapshot/step.ts";
import { withEarlier } from "./conversation.ts";

/** What a save needs to know of its session. */
export interface SessionReport {
  notes: SessionNotes;
  /** The files that it edited: absolute, or relative to its folder. */
  edited: string[];
}

const LENGTH = { opening: 700, request: 350, reply: 1400, todo: 110 };
const MOST = { latestRequests: 2, todos: 8 };

/** Reads what hook events, oldest first, tell of their session. What cannot be read is left out. */
export async function readSession(
  events: { payload: JsonObject; trigger: Trigger }[],
): Promise<SessionReport> {
  // Not every event of a tool names its transcript.
  const payload: JsonObject = Object.assign({}, ...events.map(({ payload }) => payload));
  const tool = toolOf(payload);
  const source = { tool: tool?.name, transcript: transcriptPath(payload) };
  const conversation = await tryRead(tool, payload);
  // The transcript can be a turn behind. After a failure this field holds the error text.
  const turn = events.findLast(({ trigger }) => trigger === "turn")?.payload;
  const said = tool?.replyField && turn?.[tool.replyField];
  const reply = typeof said === "string" && said.trim() ? said : conversation.reply;
  const edited = [...new Set(conversation.edited)].filter((path) => !path.includes("\0"));
  return { notes: { ...source, ...await summarise({ ...conversation, reply }) }, edited };
}

/** Picks and redacts what the document shows. */
async function summarise(
  { prompts, reply, todos }: Conversation,
): Promise<SessionNotes> {
  const [opening, ...later] = prompts.filter((prompt) => prompt.trim());
  const open = todos.filter(({ status }) => !/^(completed|cancell?ed|deleted|done)$/.test(status));

  const shownTodos = await Promise.all(
    open.slice(0, MOST.todos).map(async ({ text, status }) =>
      oneLine(await redact(text, LENGTH.todo)) + (status === "in_progress" ? " (in progress)" : "")
    ),
  );
  return {
    requests: opening === undefined ? [] : await Promise.all([
      redact(opening, LENGTH.opening),
      ...later.slice(-MOST.latestRequests).map((prompt) => redact(prompt, LENGTH.request)),
    ]),
    reply: reply ? await redactReply(reply) : undefined,
    todos: shownTodos,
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
  return withEarlier(await summarise(await tryRead(toolNamed(tool), payload)), saved);
}

async function tryRead(tool: Tool | undefined, payload: JsonObject): Promise<Conversation> {
  try {
    if (tool) return await tool.readConversation(payload);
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
