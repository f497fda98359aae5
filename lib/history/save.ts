import { worktreeOf } from "../git/find_worktree.ts";
import type { Notes, Step } from "../snapshot/step.ts";
import type { RedactedNote } from "./redact_note.ts";
import { saveStep } from "./save_step.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";

/** Saves a worktree now, on request, and gives the step. */
export async function saveNow(
  context: Pick<Context, "store" | "directory" | "signal">,
  request?: RedactedNote,
): Promise<{ step: Step; worktree: string }> {
  const at = new Date().toISOString();
  const worktree = worktreeOf(context.directory);

  using history = await WorktreeHistory.open(context, { worktree, create: true });
  const event = {
    trigger: "manual" as const,
    session: "manual",
    at,
    request,
  };
  const { step, captured } = await saveStep(history, { event, automatic: false });
  return { step: { ...step, skipped: captured?.snapshot.skipped ?? step.skipped }, worktree };
}

/** Adds the words of its document to a step that is already saved. */
export async function attachNotes(
  history: WorktreeHistory,
  { step, notes }: { step: Step; notes: Notes },
): Promise<Step> {
  const { transaction, journal } = history;
  const added = {
    order: step.order,
    notes: await transaction.addJson(notes),
    incrementId: notes.incrementId,
  };
  // A turn that no prompt hook announced is known by what the transcript says was asked.
  const request = step.request ??
    (step.tool ? notes.conversation?.requests.at(-1)?.slice(0, 200) : undefined);
  await transaction.commit(() => journal!.log.annotate([{ ...added, request }]));
  return { ...step, ...added, request };
}
