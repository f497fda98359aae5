import { currentAgent } from "../../tools/agent.ts";
import { loadBoard } from "./board.ts";
import { appendEvents, timeAfter } from "./ledger.ts";
import { candidateIncrements, findProject, listIncrements } from "./project.ts";
import { lockLedger } from "./shared_ledger.ts";
import { sessionEvents } from "./task_actions.ts";

/** Adds a `pickup` event to the handoff's increment, or else to the only open one. */
export async function notePickup(
  directory: string,
  handoff: { commit: string; by: string; increment?: string | undefined },
): Promise<void> {
  const project = findProject(directory);
  if (!project) return;
  const [only, second] = candidateIncrements(project);
  const increment = listIncrements(project).find(({ id }) => id === handoff.increment) ??
    (second ? undefined : only);
  if (!increment) return;
  using _alone = await lockLedger(increment);
  const board = loadBoard(increment, { project });
  const agent = currentAgent();
  const at = timeAfter(board.events.filter(({ e }) => e === "handoff"));
  const note = `from ${handoff.by}, snapshot ${handoff.commit.slice(0, 7)}`;
  appendEvents(increment, [
    ...sessionEvents(board, { agent, at }),
    { t: "*", e: "pickup", by: agent.id, at, note },
  ]);
}
