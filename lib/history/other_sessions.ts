import type { Step } from "../snapshot/step.ts";
import { currentAgent } from "../tools/agent.ts";
import { ourCommandIn } from "./our_command.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

const LATELY = 15 * 60_000;

/** The newest save of each session that may still be at work here, but for the caller's and one more. */
export function otherSessions(
  history: WorktreeHistory,
  { except }: { except: string | undefined },
): Receipt[] {
  const newest = new Map<string, Step>();
  for (const step of history.steps()) {
    if (Date.now() - Date.parse(step.at) > LATELY) break;
    if (step.tool) newest.getOrInsert(step.session, step);
  }
  const own = currentAgent().session;
  // Not every tool tells its commands which session they run in, but the call's hook does.
  const isCaller = ({ session, trigger, call }: Step) =>
    session === own || (trigger === "before-call" && ourCommandIn(call));
  return newest.values().filter((step) =>
    step.session !== except && step.trigger !== "session-end" && !isCaller(step)
  )
    .map((step) => receiptOf({ journal: history.journal!, first: step, steps: [step] })).toArray();
}
