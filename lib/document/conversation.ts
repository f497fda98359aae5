import { bullets, quote, section } from "./markdown.ts";
import type { SessionNotes } from "../snapshot/step.ts";

/** The sections on what was asked, what was answered and what is still open. */
export function conversationSections(notes: SessionNotes | undefined): string[] {
  if (!notes) return [];
  const [opening, ...latest] = notes.requests;
  return [
    section("What was asked", [
      opening && quote(opening, 8),
      ...latest.flatMap((
        request,
        at,
      ) => [at === latest.length - 1 ? "Latest request:" : "Later:", quote(request, 4)]),
    ]),
    section("Last reply", [notes.reply && quote(notes.reply)]),
    section("Open todos", [bullets(notes.todos.map((todo) => `[ ] ${todo}`), notes.moreTodos)]),
  ];
}

/** Whether {@linkcode withEarlier} could add anything. */
export function hasGaps(notes: SessionNotes | undefined): boolean {
  return !notes?.tool || !notes.transcript || !notes.reply || notes.requests.length === 0;
}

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
