// Lost branches and stashes return under their names. No ref that exists is replaced.
import { clashes, recoveredName } from "../git/branch_name.ts";
import type { GitPath } from "../git/git_path.ts";
import { describeObjects, EMPTY_TREE, isAncestor, rawDiff, readRefs } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import { listWorktrees, worktreeOn } from "../git/worktrees.ts";
import type { Plan } from "../restore/plan_types.ts";
import type { LostWork } from "../snapshot/loss.ts";
import { checkedOut } from "../snapshot/path_state.ts";
import { partAt, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import type { HeadMove } from "../snapshot/step.ts";
import { readSnapshot } from "../store/read_stored.ts";
import type { OpenLoss } from "./losses/open_losses.ts";
import type { Recovering, Returning } from "./recover_files.ts";

type LostCommits = Extract<LostWork, { kind: "commits" }>;

/** Adds the moves for losses, oldest first, and gives the files that have to follow HEAD. */
export async function wishForRefs(losses: OpenLoss[], state: Recovering): Promise<Returning[]> {
  const { history, captured, wishes } = state;
  for (const loss of losses) {
    const before = await readSnapshot(history.transaction, loss.stepBefore);
    for (
      const work of loss.work.filter((work) => work.kind === "commits" || work.kind === "stash")
    ) {
      const repository = captured.repositories.get(work.prefix);
      if (!repository) continue;
      const saved = partAt(before, work.prefix)!;
      const isOwn = work.kind === "commits" && work.tip === saved.head &&
        work.branch === saved.branch;
      const { bases = [] } = (isOwn ? saved.history : saved.others) ?? {};
      if ((await describeObjects(history.reader(saved), bases)).size < bases.length) {
        state.left.push({
          path: `${work.prefix}.git`,
          reason: "its commits build on some that are not here; run `git fetch`, and recover again",
        });
        continue;
      }
      const move = wishes.moves.getOrInsert(work.prefix, {
        head: repository.head,
        branch: repository.branch,
        branches: [],
      });
      if (work.kind === "stash") {
        move.stashes = [
          { oid: work.oid, message: work.message, action: "add" },
          ...move.stashes ?? [],
        ];
      } else await addCommits(work, { move, repository, state, loss, isOwn });
    }
  }
  const files: Returning[] = [];
  for (const [prefix, move] of wishes.moves) {
    files.push(...await filesOfMove(move, { prefix, state }));
  }
  return files;
}

/** Where HEAD goes in a linked worktree that is made again: to its branch if that is to be had. */
export async function moveForLinked(
  { head, branch }: RepositorySnapshot,
  { repository, comingBack }: { repository: Repository; comingBack: Plan[] },
): Promise<HeadMove> {
  const refs = await readRefs(repository.git, ["refs/heads/"]);
  for (
    const { name, to } of comingBack.flatMap((plan) => plan.repositories[0]?.move.branches ?? [])
  ) refs.set(`refs/heads/${name}`, to!);
  const tip = refs.get(`refs/heads/${branch}`);
  const isInUse = (await listWorktrees(repository)).some((one) =>
    one.branch === branch && !one.prunable
  );
  if (branch !== null && tip === head && !isInUse) return { head, branch, branches: [] };
  if (branch === null || tip || clashes(branch, refs.keys())) {
    return { head, branch: null, branches: [] };
  }
  return { head, branch, branches: [{ name: branch, from: null, to: head }] };
}

async function addCommits(
  { branch, tip, prefix }: LostCommits,
  { move, repository, state, loss, isOwn }: {
    move: HeadMove;
    repository: Repository;
    state: Recovering;
    loss: OpenLoss;
    isOwn: boolean;
  },
): Promise<void> {
  const part = partAt(state.captured.snapshot, prefix)!;
  const reader = state.history.reader(part);
  const refs = await readRefs(repository.git, ["refs/heads/"]);
  for (const { name, to } of move.branches) refs.set(`refs/heads/${name}`, to!);
  const from = refs.get(`refs/heads/${branch}`) ?? null;
  if (from && await isAncestor(reader, [tip, from])) return;
  const isBusy = Object.keys(part.operation).length > 0;
  const isFree = from
    ? await isAncestor(reader, [from, tip])
    : branch !== null && !clashes(branch, refs.keys());
  const isCheckedOut = branch !== null && branch === move.branch;
  if (
    !isFree || (isCheckedOut && isBusy) || await worktreeOn(repository, branch) ||
    move.branches.some(({ name }) => name === branch)
  ) {
    move.branches.push({ name: recoveredName(branch, refs), from: null, to: tip });
    return;
  }
  move.branches.push({ name: branch!, from, to: tip });
  const isAsLeft = !loss.stepAfter ||
    (loss.stepAfter.head === repository.head && loss.stepAfter.branch === repository.branch) ||
    prefix !== "";
  // A pushed branch can be lost long after HEAD has left it.
  const wasInUse = isOwn && (prefix !== "" || branchJustBefore(loss) === branch);
  // Leaving a detached HEAD could strand its commits.
  if (isCheckedOut || (wasInUse && isAsLeft && !isBusy && move.branch !== null)) {
    Object.assign(move, { head: tip, branch });
  }
}

function branchJustBefore({ scene: { history, result }, stepBefore, stepAfter }: OpenLoss) {
  const from = stepAfter ? stepAfter.order - 1 : result.state.through;
  return (history.steps({ from }).find(({ late }) => late !== "targets only") ?? stepBefore).branch;
}

async function filesOfMove(
  move: HeadMove,
  { prefix, state }: { prefix: GitPath; state: Recovering },
): Promise<Returning[]> {
  const part = partAt(state.captured.snapshot, prefix)!;
  if (move.head === part.head) return [];
  const trees = [part.head ?? EMPTY_TREE[part.format], move.head!];
  const differences = await rawDiff(state.history.reader(part), ["diff-tree", "-r", ...trees]);
  return differences.map(({ path, from, to }) => ({
    path: prefix + path,
    isPrivate: false,
    left: checkedOut(from),
    lost: checkedOut(to),
  }));
}
