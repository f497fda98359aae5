import { checkpointAt } from "../history/checkpoint.ts";
import { describe } from "../history/describe.ts";
import { lastWorkingStep, withLatestWords } from "../history/working_session.ts";
import type { WorktreeHistory } from "../history/worktree_history.ts";
import type { Step, Trigger } from "../snapshot/step.ts";

/** What there is to carry on from on this machine. */
export interface LocalDocument {
  /** `local` is a handoff's, which also has the conversation. */
  kind: "session" | "local";
  step: Step;
  document: string;
}

/** The turn in which a handoff is made or taken goes on a little; these say that more came after. */
const NEW_WORK: Trigger[] = ["session-start", "prompt", "limit"];

/**
 * The document of the latest session that did any work, or of a handoff that it ended with.
 * With `after`, only one that is newer than a handoff of that time and than the last pickup.
 */
export async function localDocument(
  history: WorktreeHistory,
  { after }: { after?: string | undefined } = {},
): Promise<LocalDocument | undefined> {
  const timeOf = (at: string | undefined) => at ? Date.parse(at) : 0;
  const handoff = history.steps({ holding: `"trigger":"handoff"` })
    .find(({ trigger }) => trigger === "handoff");
  const pickup = after === undefined ? undefined : history.steps({ holding: `"command":"pickup"` })
    .find(({ purpose }) => purpose?.command === "pickup");
  const since = Math.max(timeOf(after), timeOf(handoff?.at), timeOf(pickup?.at));
  const working = await lastWorkingStep(history);
  const hasGoneOn = ({ session }: Step) =>
    since === 0 ||
    history.steps().some((step) =>
      step.session === session && NEW_WORK.includes(step.trigger) && timeOf(step.at) > since
    );
  if (working && hasGoneOn(working)) return await told(history, { kind: "session", step: working });
  if (handoff && timeOf(handoff.at) > timeOf(after)) {
    return await told(history, { kind: "local", step: handoff });
  }
}

async function told(
  history: WorktreeHistory,
  { kind, step }: Omit<LocalDocument, "document">,
): Promise<LocalDocument> {
  const { document } = await describe(checkpointAt(history.journal!, step), {
    history,
    step,
    amend: (notes) => kind === "session" ? withLatestWords(notes, step) : notes,
  }).description;
  return { kind, step, document };
}
