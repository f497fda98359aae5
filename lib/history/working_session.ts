import { refreshNotes } from "../document/read_session.ts";
import type { Notes, Step } from "../snapshot/step.ts";
import { review, reviewedSteps } from "./review.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** A session that only talked is passed over for one that worked up to this long before it. */
const RECENT = 12 * 3_600_000;
const MOST_SEARCHED = 20_000;

/**
 * The last step of the latest session that did any work: it changed a file, or was cut off. A tool
 * that has only been opened, or asked to pick up, is not that session.
 */
export async function lastWorkingStep(history: WorktreeHistory): Promise<Step | undefined> {
  const lastOf = new Map<string, Step>();
  const resumed = new Set<string>();
  let talker: Step | undefined;
  for (const step of reviewedSteps(history, await review(history)).take(MOST_SEARCHED)) {
    const { tool, session, trigger, change, at } = step;
    if (tool && step.late !== "targets only") lastOf.getOrInsert(session, step);
    if (talker && Date.parse(talker.at) - Date.parse(at) > RECENT) break;
    if (trigger === "prompt" || trigger === "turn") resumed.add(session);
    if (tool && trigger === "limit") {
      // Closing the tool afterwards does not finish the request.
      return resumed.has(session) ? lastOf.get(session) : { ...lastOf.get(session)!, trigger };
    }
    if (change?.by === "agent" && lastOf.has(change.session!)) return lastOf.get(change.session!);
    if (change?.by === "agent" && change.session) {
      return { ...step, tool: change.tool, session: change.session, notes: undefined };
    }
    if (tool && trigger === "turn") talker ??= lastOf.get(session);
  }
  return talker;
}

/** Notes brought up to date from the transcript, which may have grown since the step. */
export async function withLatestWords(notes: Notes, { session, at }: Step): Promise<Notes> {
  if (!notes.conversation) return notes;
  return {
    ...notes,
    conversation: await refreshNotes(notes.conversation, { sessionId: session, savedAt: at }),
  };
}
