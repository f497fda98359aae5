import { bullets, quote, section } from "./markdown.ts";
import type { SessionNotes } from "./session_notes.ts";

/** The sections on what was asked, what was answered and what is still open. */
export function conversationSections(notes: SessionNotes | undefined): string[] {
  if (!notes) return [];
  const [opening, ...latest] = notes.requests;
  return [
    section("What was asked", [
      opening && quote(opening, 8),
      latest.length > 0 && "Most recently, the last one last:",
      ...latest.map((request) => quote(request, 4)),
    ]),
    section("Last reply", [notes.reply && quote(notes.reply)]),
    section("Open todos", [bullets(notes.todos.map((todo) => `[ ] ${todo}`), notes.moreTodos)]),
  ];
}
