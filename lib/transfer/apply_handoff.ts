import { withSafetyCopies } from "../capture/safety_copies.ts";
import { displayPath } from "../git/git_path.ts";
import { EMPTY_TREE, rawDiff } from "../git/objects.ts";
import { isPartialClone } from "../git/repository.ts";
import { changeCheckout, StoppedHalfway } from "../history/change_checkout.ts";
import { capturePresent } from "../history/present.ts";
import { WorktreeHistory } from "../history/worktree_history.ts";
import { planRestore } from "../restore/plan.ts";
import { type Preview, previewOf } from "../restore/preview.ts";
import { type Change, emptyRepository, isWork, type Snapshot } from "../snapshot/snapshot.ts";
import { readSnapshot } from "../store/read_stored.ts";
import { listSome } from "../system/text.ts";
import type { Arrival } from "./arrival.ts";
import { checkPaths } from "./check_paths.ts";
import { chooseHead } from "./choose_head.ts";
import type { TransferContext } from "./frameworks.ts";
import { incomingChanges } from "./incoming_changes.ts";
import { editsToKeep } from "./local_edits.ts";
import { type Incoming, refusal } from "./refusal.ts";
import { editKey, type LastTransfer, readTransfers, recordUnfinished } from "./transfer_record.ts";
import { unfinishedPickup } from "./unfinished_pickup.ts";

/** Switches to a handoff's branch and applies its edits, all or nothing. Record `state` afterwards. */
export async function applyHandoff(
  context: TransferContext,
  { handoff, arrival, keep }: { handoff: Incoming; arrival: Arrival; keep: boolean },
): Promise<{ changes: Preview; undoId: string | null; state: LastTransfer }> {
  const { repository, remote, history, fetched, reader } = arrival;
  const { format } = repository;
  const { growing } = context.extensions;
  const { commit } = handoff;
  const id = commit.slice(0, 7);
  const move = await chooseHead(handoff, arrival);
  const { head, branch } = move;
  const [from, to] = [repository.head ?? EMPTY_TREE[format], head ?? EMPTY_TREE[format]];
  const incoming = await incomingChanges(handoff, { arrival, head, growing });
  const committed = from === to ? [] : await rawDiff(reader, ["diff-tree", "-r", from, to]);
  const paths = incoming.map(({ path }) => path);
  checkPaths(handoff, { paths: paths.concat(committed.flatMap(({ path, to }) => to ? path : [])) });

  const present = await capturePresent(history, { runFilters: true });
  const captured = await withSafetyCopies(present.captured, { paths });
  const record = readTransfers(repository);
  const kept = await editsToKeep(context, {
    current: captured.snapshot.repositories[0],
    handoff,
    arrival,
    incoming,
    committed: committed.map(({ path }) => path),
    record,
    keep,
  });
  // Showing a diff makes a partial clone fetch the content that it lacks.
  if (isPartialClone(repository)) {
    await remote.run(["diff", "--shortstat", "--no-ext-diff", from, commit]);
  }
  const top = { ...emptyRepository({ prefix: "", format }), git: true, head, branch };
  const target: Snapshot = {
    repositories: [{ ...top, changes: [...incoming, ...kept] }],
    skipped: captured.snapshot.skipped.filter(({ path }) => /(^|\/)$/.test(path)),
    private: [],
    partial: false,
  };
  const moves = new Map([["", move]]);
  const plan = await planRestore(target, {
    captured,
    growing,
    id,
    moves,
    objectFolders: [fetched],
  });
  if (plan.blocked.length > 0) {
    const blocked = listSome(plan.blocked.map(({ path }) => displayPath(path)));
    throw refusal(handoff, {
      cause: `it would overwrite ${blocked}: ${plan.blocked[0]!.reason}`,
      hint: `Move that out of the checkout, then run \`${handoff.command}\``,
    });
  }

  const stayed = kept.map(({ path }) => path);
  const unfinished = unfinishedPickup(plan, { commit, stayed, earlier: record.unfinished });
  await recordUnfinished(repository, unfinished);
  const purpose = { command: "pickup" as const };
  try {
    const note = `Before picking up ${id}`;
    await changeCheckout(context, { history, present, plan, purpose, note });
  } catch (error) {
    if (!(error instanceof StoppedHalfway)) await recordUnfinished(repository, record.unfinished);
    throw error;
  }
  const { undoId, saved } = await readSaves(history, unfinished.since);
  const isArrived = new Set(paths);
  // The saved bytes differ from what was sent where git converts line ends or runs a filter.
  const arrived = [...incoming, ...saved.filter((one) => isWork(one) && isArrived.has(one.path))];
  const edits = [...new Set(arrived.map(editKey))];
  return { changes: previewOf(plan), undoId, state: { direction: "in", branch, edits, stayed } };
}

/** The save from before the first attempt at this pickup, and the changes in the one after it. */
async function readSaves(
  { store, worktree }: WorktreeHistory,
  since: number,
): Promise<{ undoId: string | null; saved: Change[] }> {
  // Without the signal: the checkout has been changed, and it is too late to stop.
  using history = await WorktreeHistory.open({ store }, { worktree });
  const steps = history.steps({ holding: `"session":"safety"` })
    .filter(({ at }) => Date.parse(at) >= since).toArray();
  const after = steps.find(({ trigger }) => trigger === "applied");
  return {
    undoId: steps.findLast(({ purpose }) => purpose?.command === "pickup")?.id ?? null,
    saved: after ? (await readSnapshot(history.transaction, after)).repositories[0].changes : [],
  };
}
