import type { Notes, Step } from "../snapshot/step.ts";
import { hasGaps, withEarlier } from "../document/conversation.ts";
import { checkpointAt } from "./checkpoint.ts";
import { describe, notesAt, tellingStep } from "./describe.ts";
import { attachNotes } from "./save.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";
import { writeReceipt, type WrittenReceipt } from "./write_receipt.ts";

/** Gives a step its notes, with their gaps filled from its session's last. */
export async function noteStep(
  history: WorktreeHistory,
  { step, notes }: { step: Step; notes: Notes },
): Promise<Step> {
  const earlier = step.tool && hasGaps(notes.conversation)
    ? (await notesAt(step, { checkpoint: { journal: history.journal! }, history })).conversation
    : undefined;
  const conversation = notes.conversation ? withEarlier(notes.conversation, earlier) : earlier;
  return await attachNotes(history, { step, notes: { ...notes, conversation } });
}

/** Makes a step's receipt its session's `current.json`, with its document and diff. */
export async function publishStep(history: WorktreeHistory, step: Step): Promise<WrittenReceipt> {
  const checkpoint = checkpointAt(history.journal!, step);
  const own = checkpoint.steps.filter(({ session, order }) =>
    session === step.session && order <= step.order
  );
  const told = step.trigger === "session-end" ? { ...tellingStep(own), notes: step.notes } : step;
  const describing = describe(checkpoint, { history, step: told });
  const current = { savedAt: new Date().toISOString(), baseline: step.trigger === "session-start" };
  return await writeReceipt(checkpoint, { history, describing, current });
}

/** Does both for a manual save. */
export async function publishSave(
  context: Context,
  { step, worktree }: { step: Step; worktree: string },
): Promise<WrittenReceipt> {
  const notes = await context.extensions.describe(context.directory);
  using history = await WorktreeHistory.open(context, { worktree });
  return await publishStep(history, await noteStep(history, { step, notes }));
}
