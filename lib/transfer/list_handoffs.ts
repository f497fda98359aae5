import { worktreeOf } from "../git/find_worktree.ts";
import { openRepository } from "../git/repository.ts";
import { WorktreeHistory } from "../history/worktree_history.ts";
import { prepareArrival } from "./arrival.ts";
import { summaryOf } from "./choose_handoff.ts";
import type { Route } from "./choose_remote.ts";
import type { TransferContext } from "./frameworks.ts";
import type { HandoffSummary } from "./pickup_types.ts";
import { surveyHandoffs } from "./survey_handoffs.ts";

/** The remote's handoffs, newest first, whatever their state. It changes nothing. */
export async function listHandoffs(
  context: TransferContext,
  route: Route,
): Promise<HandoffSummary[]> {
  const worktree = worktreeOf(context.directory);
  using history = await WorktreeHistory.open(context, { worktree });
  const repository = await openRepository(worktree, context.signal);
  const arrival = repository && await prepareArrival(history, { repository, route });
  if (!arrival) return [];
  return (await surveyHandoffs(context, { arrival, ref: route.ref })).map(summaryOf);
}
