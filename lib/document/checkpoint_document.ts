import { PROGRAM_FROM_HOME } from "../store/program.ts";
import { shellQuote } from "../system/shell.ts";
import { printable } from "../system/text.ts";
import { dialectNamed } from "../tools/dialects.ts";
import { type ChangeSummary, filesSection, gitSection, skippedSection } from "./changes.ts";
import { conversationSections } from "./conversation.ts";
import { code, commands, page, quote, section } from "./markdown.ts";
import type { Notes, Step, Trigger } from "../snapshot/step.ts";

const WHY: Record<Trigger, string> = {
  "session-start": "as a session started, before its next turn",
  "prompt": "as a request was submitted",
  "before-call": "just before a tool call",
  "after-call": "just after a tool call",
  "interrupt": "as a turn was interrupted. The last request may be half done",
  "subagent-end": "as a subagent ended",
  "turn": "after a finished turn",
  "limit": "after a turn failed, such as on a rate limit. The last request may be half done",
  "session-end": "as the session ended",
  "manual": "on request",
  "handoff": "for a handoff",
  "safety": "just before a restore, recover, undo or pickup, so that it can be reversed",
  "applied": "just after a restore, recover, undo or pickup",
};

/** The page that lets another tool, or the user next week, carry on from a checkpoint. */
export function renderCheckpointDocument(
  { step, worktree: cwd, remarks }: { step: Step; worktree: string; remarks: string[] },
  { changes, notes }: { changes: ChangeSummary; notes: Notes },
): string {
  const { id, at, trigger, session: sessionId } = step;
  const { conversation: session, directory = cwd, opening = [], context = [] } = notes;
  const tool = dialectNamed(step.tool);
  const goTo = (folder: string) => `cd ${printable(shellQuote(folder))}`;
  return page([
    `# Checkpoint ${id}`,
    `Saved ${at} in ${code(cwd)}${tool ? ` from ${tool.title}` : ""}, ${WHY[trigger]}.`,
    section("Note", remarks.map((remark) => quote(remark))),
    ...opening,
    ...conversationSections(session),
    gitSection(changes.snapshot),
    filesSection(changes),
    skippedSection("Not saved", changes.snapshot.skipped),
    ...context,
    section("Carry on", [
      "Saving changed nothing. If the files have been lost since, restore them; this can be undone:",
      commands([`${goTo(cwd)} && ${PROGRAM_FROM_HOME} restore ${id} --yes`]),
      tool?.resume && `To reopen the session in ${tool.title}:`,
      tool?.resume && commands([`${goTo(directory)} && ${tool.resume(sessionId)}`]),
    ]),
  ]);
}
