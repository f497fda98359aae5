import * as z from "zod";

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

/** The notes with their gaps filled from an earlier save: not every event brings a transcript. */
export function withEarlier(notes: SessionNotes, earlier: SessionNotes | undefined): SessionNotes {
  const isSilent = notes.requests.length === 0 && notes.todos.length === 0;
  return {
    ...isSilent && earlier ? earlier : notes,
    tool: notes.tool ?? earlier?.tool,
    transcript: notes.transcript ?? earlier?.transcript,
    reply: notes.reply ?? earlier?.reply,
  };
}
