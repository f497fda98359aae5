import { worktreeOf } from "../git/find_worktree.ts";
import { openRepository } from "../git/repository.ts";
import { lockWorktree } from "../history/change_checkout.ts";
import { checkpointAt } from "../history/checkpoint.ts";
import { type Receipt, receiptOf } from "../history/receipt.ts";
import { WorktreeHistory } from "../history/worktree_history.ts";
import { canonical } from "../system/files.ts";
import { prepareArrival } from "./arrival.ts";
import { FetchFailure } from "./fetch_handoffs.ts";
import type { TransferContext } from "./frameworks.ts";
import { localDocument } from "./local_document.ts";
import type { PickupOptions, PickupResult } from "./pickup_types.ts";
import { takeHandoff } from "./take_handoff.ts";
import { warnInstead } from "./warn_instead.ts";

/**
 * Fetches a handoff and applies it to a clean checkout; with none waiting it gives the local
 * document. A refusal changes nothing.
 */
export async function pickup(
  given: TransferContext,
  options: PickupOptions,
): Promise<PickupResult> {
  const directory = canonical(given.directory);
  const context = { ...given, directory };
  const worktree = worktreeOf(directory);
  using _alone = await lockWorktree(context, worktree);
  using history = await WorktreeHistory.open(context, { worktree });
  const repository = await openRepository(worktree, context.signal);
  const arrival = repository && await prepareArrival(history, { repository, route: options });
  const result = emptyResult();
  let failure: FetchFailure | undefined;
  try {
    Object.assign(result, arrival && await takeHandoff(context, { arrival, options }));
  } catch (error) {
    // A sandbox has no network, and the local document is what is wanted there.
    if (!(error instanceof FetchFailure)) throw error;
    failure = error;
  }
  const { state, at } = result.handoff ?? {};
  const isOver = options.id === undefined && state !== "waiting" && state !== "unfinished";
  const local = isOver
    ? await localDocument(history, { after: state === "taken" ? at : undefined })
    : undefined;
  if (failure && !local) throw failure;
  const describeProject = () => context.frameworks.projectLines(directory);
  return {
    ...result,
    ...local && { status: local.kind, handoff: null, document: local.document },
    project: await warnInstead(result.warnings, describeProject) ?? [],
    newerCheckpoint: newerCheckpoint(history, { than: local?.step.at ?? at }),
    fetchError: failure ? { message: failure.message, hint: failure.hint! } : null,
  };
}

function emptyResult(): PickupResult {
  return {
    status: "none",
    handoff: null,
    document: null,
    changes: null,
    undoId: null,
    plan: null,
    waiting: [],
    project: [],
    newerCheckpoint: null,
    fetchError: null,
    warnings: [],
  };
}

function newerCheckpoint(
  history: WorktreeHistory,
  { than }: { than: string | undefined },
): Receipt | null {
  const latest = history.steps().find(({ session, files, unpushed }) =>
    session !== "safety" && files + unpushed > 0
  );
  const checkpoint = latest && checkpointAt(history.journal!, latest);
  const isNewer = checkpoint && (!than || Date.parse(checkpoint.first.at) > Date.parse(than));
  return isNewer ? receiptOf(checkpoint) : null;
}
