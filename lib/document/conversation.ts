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
