import { currentAgent } from "../../tools/agent.ts";
import { loadBoard, type Task } from "./board.ts";
import { isTaken } from "./fold.ts";
import { appendEvents, type LedgerEvent, timeAfter } from "./ledger.ts";
import { findProject, isClosed, listIncrements } from "./project.ts";
import { lockLedger } from "./shared_ledger.ts";

/** Whose claims go to which tool. */
export interface PassClaimsOptions {
  from: { tool: string; sessionId: string };
  to: string;
}

/**
 * Hands a session's tasks to a tool on this host and gives their ids; none outside a project. The
 * new claims name no session, so any session of that tool can finish or release them.
 */
export async function passClaims(
  directory: string,
  { from, to }: PassClaimsOptions,
): Promise<string[]> {
  const project = findProject(directory);
  if (!project) return [];
  const idOf = (tool: string) => currentAgent({ ...Deno.env.toObject(), SPECWEAVE_TOOL: tool }).id;
  const [giver, taker] = [idOf(from.tool), idOf(to)];
  // Not every tool tells its commands which session they are in.
  const isGivers = ({ session, by, worktree }: Task) =>
    session ? session === from.sessionId : by === giver && !worktree;
  const passed: string[] = [];
  for (const increment of listIncrements(project).filter((one) => !isClosed(one))) {
    using _alone = await lockLedger(increment);
    const { tasks, events } = loadBoard(increment, { project });
    for (const { id, by, status, note } of tasks.filter(isTaken).filter(isGivers)) {
      const at = timeAfter(events.filter(({ t }) => t === id));
      const release: LedgerEvent = { t: id, e: "release", by: by!, at, note: `passed to ${taker}` };
      const e = status === "blocked" ? "block" : "claim";
      appendEvents(increment, [release, { t: id, e, by: taker, at: timeAfter([release]), note }]);
      passed.push(id);
    }
  }
  return passed;
}
