import { type HandoffNotes, noteSections } from "../document/handoff_document.ts";
import { notesAt } from "../history/describe.ts";
import type { Present } from "../history/present.ts";
import { publishStep } from "../history/publish_step.ts";
import type { Receipt } from "../history/receipt.ts";
import { recordPresent } from "../history/record_step.ts";
import { attachNotes } from "../history/save.ts";
import { lastWorkingStep, withLatestWords } from "../history/working_session.ts";
import type { Context, WorktreeHistory } from "../history/worktree_history.ts";
import type { SessionNotes, Step } from "../snapshot/step.ts";
import type { Agent } from "../tools/agent.ts";

/** The caller's own session's last step, or from a plain terminal that of the latest session. */
export function latestSessionStep(history: WorktreeHistory, agent: Agent): Step | undefined {
  return history.steps().find(({ tool, session }) =>
    tool && session === (agent.session ?? session)
  );
}

/** The conversation that a handoff is about. A caller in a session never gets a parallel one's. */
export async function conversationOf(
  history: WorktreeHistory,
  agent: Agent,
): Promise<SessionNotes | undefined> {
  const latest = latestSessionStep(history, agent);
  if (!latest) return;
  const step = agent.session ? latest : await lastWorkingStep(history) ?? latest;
  const notes = await notesAt(step, { checkpoint: { journal: history.journal! }, history });
  return (await withLatestWords(notes, step)).conversation;
}

/** Saves the local checkpoint of a handoff. Unlike what is pushed, it always has the conversation. */
export async function saveHandoff(
  { extensions, directory }: Context,
  { history, present, at, notes, conversation }: {
    history: WorktreeHistory;
    present: Present;
    at: string;
    notes: HandoffNotes;
    conversation: SessionNotes | undefined;
  },
): Promise<Receipt> {
  let step;
  {
    using _saving = await history.journal!.lockSaving(() => false);
    const event = { trigger: "handoff" as const, session: "handoff", at };
    step = await recordPresent(history, { present, event });
  }
  const opening = noteSections(notes);
  const words = { ...await extensions.describe(directory), conversation, directory, opening };
  return await publishStep(history, await attachNotes(history, { step, notes: words }));
}
