import type { Git } from "../git/git.ts";
import { displayPath } from "../git/git_path.ts";
import { EMPTY_TREE, rawDiff } from "../git/objects.ts";
import type { Remote } from "../git/remote.ts";
import { isPartialClone, type Repository, shallowCommits } from "../git/repository.ts";
import { withSafetyCopies } from "../capture/safety_copies.ts";
import { changeCheckout } from "../history/change_checkout.ts";
import { capturePresent } from "../history/present.ts";
import type { Context, WorktreeHistory } from "../history/worktree_history.ts";
import { planRestore } from "../restore/plan.ts";
import { type Preview, previewOf } from "../restore/preview.ts";

import {
  type Change,
  emptyRepository,
  isWork,
  type Skip,
  type Snapshot,
} from "../snapshot/snapshot.ts";

import { listSome } from "../system/text.ts";
import { chooseRemote } from "./choose_remote.ts";
import { FETCH } from "./fetch_handoffs.ts";
import type { Handoff } from "./handoff_commit.ts";
import { changesOf, divergence, moveFor, refusal } from "./incoming.ts";
import { editsToKeep } from "./local_edits.ts";
import { editKey, readTransfers, recordTransfer } from "./transfer_record.ts";

/** Where a handoff has been fetched to. */
export interface Arrival {
  repository: Repository;
  remote: Remote;
  history: WorktreeHistory;
  /** The object folder that holds the fetch. */
  fetched: string;
  /** Reads the repository, the fetch and the store. */
  reader: Git;
}

/** Switches to a handoff's branch and applies its edits, all or nothing. */
export async function applyHandoff(
  context: Context,
  { handoff, arrival }: { handoff: Handoff; arrival: Arrival },
): Promise<{ changes: Preview; undoId: string | null }> {
  const { repository, remote, history, fetched, reader } = arrival;
  const { format } = repository;
  const id = handoff.commit.slice(0, 7);
  const move = await findMove(handoff, arrival);
  const incoming = await changesOf(handoff, { ...arrival, head: move.head });
  const asSnapshot = (changes: Change[], skipped: Skip[] = []): Snapshot => ({
    repositories: [{
      ...emptyRepository({ prefix: "", format }),
      git: true,
      head: move.head,
      branch: move.branch,
      changes,
    }],
    skipped,
    private: [],
    partial: false,
  });
  const present = await capturePresent(history, { runFilters: true });
  const captured = await withSafetyCopies(present.captured, {
    paths: incoming.map(({ path }) => path),
  });
  const [from, to] = [repository.head, move.head].map((head) => head ?? EMPTY_TREE[format]);
  const committed = new Set(
    (await rawDiff(reader, ["diff-tree", "-r", from!, to!])).map(({ path }) => path),
  );
  const { last } = readTransfers(repository);
  const kept = await editsToKeep(captured.snapshot.repositories[0], {
    handoff,
    incoming,
    committed,
    last,
    reader,
  });
  // Showing a diff makes a partial clone fetch the content that it lacks.
  if (isPartialClone(repository)) {
    await remote.run(["diff", "--shortstat", "--no-ext-diff", from!, handoff.commit]);
  }

  const target = asSnapshot(
    [...incoming, ...kept],
    captured.snapshot.skipped.filter(({ path }) => /(^|\/)$/.test(path)),
  );
  const plan = await planRestore(target, {
    captured,
    growing: context.extensions.growing,
    id,
    moves: new Map([["", move]]),
    objectFolders: [fetched],
  });
  if (plan.blocked.length > 0) {
    const paths = listSome(plan.blocked.map(({ path }) => displayPath(path)));
    throw refusal(handoff, {
      cause: `it would overwrite ${paths}: ${plan.blocked[0]!.reason}`,
      hint: "Move that away, then pick up again",
    });
  }
  const undoId = await changeCheckout(context, {
    history,
    present,
    plan,
    purpose: { command: "pickup" },
    note: `Before picking up ${id}`,
  });
  const stayed = new Set(kept.map(({ path }) => path));
  const arrived = (await capturePresent(history, { runFilters: true, commits: "none" })).captured
    .snapshot.repositories[0]
    .changes
    .filter((change) => isWork(change) && !stayed.has(change.path));
  await recordTransfer(repository, {
    commit: handoff.commit,
    last: {
      direction: "in",
      branch: move.branch,
      edits: arrived.map(editKey),
      stayed: [...stayed],
    },
  });
  return { changes: previewOf(plan), undoId };
}

async function findMove(handoff: Handoff, arrival: Arrival) {
  const { repository, remote } = arrival;
  let move = await moveFor(handoff, arrival);
  // In a shallow clone, a branch that is merely ahead looks the same.
  if (move === "diverged" && shallowCommits(repository).length > 0) {
    const direct = await chooseRemote(repository, { remote: remote.name });
    await direct!.run([...FETCH, "--unshallow", "--", remote.name, "HEAD"]);
    move = await moveFor(handoff, arrival);
  }
  if (move === "diverged") throw divergence(handoff);
  return move;
}
