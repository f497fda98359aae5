import type { Receipt, Trigger } from "../history/receipt.ts";
import { PROGRAM_FROM_HOME } from "../store/program.ts";
import { shellQuote } from "../system/shell.ts";
import { printable } from "../system/text.ts";
import { toolNamed } from "../tools/tools.ts";
import { type ChangeSummary, filesSection, gitSection, skippedSection } from "./changes.ts";
import type { Context } from "./context.ts";
import { conversationSections } from "./conversation.ts";
import { code, commands, page, quote, section } from "./markdown.ts";
import type { SessionNotes } from "./session_notes.ts";

const WHY: Record<Trigger, string> = {
  "session-start": "as a session started, before its next turn",
  "turn": "after a finished turn",
  "limit": "after a turn failed, such as on a rate limit. The last request may be half done",
  "session-end": "as the session ended",
  "manual": "on request",
  "handoff": "for a handoff",
  "safety": "just before a restore or pickup, so that it can be undone",
};

/** The page that lets another tool, or the user next week, carry on from a checkpoint. */
export function renderCheckpointDocument(
  { id, cwd, savedAt, trigger, sessionId }: Receipt,
  { changes, context, session, note, directory = cwd, sections = [] }: {
    changes: ChangeSummary;
    context: Context;
    session?: SessionNotes | undefined;
    note?: string | undefined;
    directory?: string | undefined;
    sections?: string[];
  },
): string {
  const tool = toolNamed(session?.tool);
  const goTo = (folder: string) => `cd ${printable(shellQuote(folder))}`;
  return page([
    `# Checkpoint ${id}`,
    `Saved ${savedAt} in ${code(cwd)}${tool ? ` from ${tool.title}` : ""}, ${WHY[trigger]}.`,
    section("Note", [note && quote(note)]),
    ...sections,
    ...conversationSections(session),
    gitSection(changes.snapshot),
    filesSection(changes),
    skippedSection("Not saved", changes.snapshot.skipped),
    ...context.sections,
    section("Carry on", [
      "Saving changed nothing. If the files have been lost since, restore them; this can be undone:",
      commands([`${goTo(cwd)} && ${PROGRAM_FROM_HOME} checkpoint restore ${id} --yes`]),
      tool?.resume && `To reopen the session in ${tool.title}:`,
      tool?.resume && commands([`${goTo(directory)} && ${tool.resume(sessionId)}`]),
    ]),
  ]);
}
