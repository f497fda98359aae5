// An undo takes back what a turn did to the stashes, and to the branches besides HEAD's.
import { clashes } from "../git/branch_name.ts";
import type { Git } from "../git/git.ts";
import type { GitPath } from "../git/git_path.ts";
import { describeObjects, isAncestor, readRefs } from "../git/objects.ts";
import { hasCommits } from "../git/range.ts";
import type { Repository } from "../git/repository.ts";
import { worktreeOn } from "../git/worktrees.ts";
import type { Wishes } from "../restore/target.ts";
import { partAt, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import type { HeadMove } from "../snapshot/step.ts";
import { readSnapshot } from "../store/read_stored.ts";
import { isEdit } from "./call_targets.ts";
import type { Undoable } from "./choose_undo.ts";
import type { Present } from "./present.ts";
import type { Edits } from "./undo_edits.ts";
import { remoteTips, wouldUnpush } from "./undo_head.ts";
import { stashesOf, stashesToDrop, without } from "./undo_stashes.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

interface Undoing extends Undoable {
  history: WorktreeHistory;
  present: Present;
  wishes: Wishes;
  /** The private files that come back. */
  returning: ReadonlyMap<GitPath, unknown>;
}

/** Adds to the wished moves, once it is decided where HEAD goes. Gives warnings. */
export async function wishForOtherRefs(runs: Edits["runs"], undoing: Undoing): Promise<string[]> {
  const { history, present: { captured }, wishes, allSteps, steps } = undoing;
  const calls = allSteps.flatMap(({ call, change }) => call ?? change?.call ?? []);
  if (runs.length === 0 || (calls.length > 0 && calls.every(isEdit))) return [];
  // Dropping an applied stash or a merged branch changes no file, so that can lie outside the runs.
  const whole = allSteps.filter(({ late }) => late !== "targets only");
  const [first, last] = [whole[0]!, whole.at(-1)!];
  const start = first === steps[0]
    ? runs.at(-1)!.before
    : await readSnapshot(history.transaction, first);
  const end = await readSnapshot(history.transaction, last);
  const warnings: string[] = [];
  for (const now of captured.snapshot.repositories.filter(({ git }) => git)) {
    const { prefix, head, branch } = now;
    const [before, after] = [partAt(start, prefix), partAt(end, prefix)];
    if (!before?.git || !after?.git) continue;
    const move = wishes.moves.get(prefix) ?? { head, branch, branches: [] };
    const left = tipsOf(after);
    const changed = [...tipsOf(before)].map(([name, was]) => ({ name, was, left: left.get(name) }))
      .filter(({ name, was, left }) => was !== left && name !== move.branch);
    const gone = without(without(stashesOf(before), after), now);
    const appeared = without(stashesOf(now), before);
    const made = await stashesToDrop(appeared, { ...undoing, part: now, warnings });
    const stashes = [
      ...made.map((stash) => ({ ...stash, action: "drop" as const })),
      ...gone.toReversed().map((stash) => ({ ...stash, action: "add" as const })),
    ];
    if (changed.length + stashes.length === 0) continue;
    const [repository, reader] = [captured.repositories.get(prefix)!, history.reader(now)];
    const { bases = [] } = before.others ?? {};
    if ((await describeObjects(reader, bases)).size < bases.length) {
      warnings.push("its branches and stashes stay, since they build on commits that are not here");
      continue;
    }
    const branches = await branchesBack(changed, { now, repository, reader, warnings });
    wishes.moves.set(prefix, { ...move, branches: [...move.branches, ...branches], stashes });
  }
  return warnings;
}

/** The unpushed branches that the turn deleted, rewound or rewrote, back where they were. */
async function branchesBack(
  changed: { name: string; was: string; left: string | undefined }[],
  { now, repository, reader, warnings }: {
    now: RepositorySnapshot;
    repository: Repository;
    reader: Git;
    warnings: string[];
  },
): Promise<HeadMove["branches"]> {
  const refs = await readRefs(repository.git, []);
  const pushed = remoteTips(refs);
  const isBusy = Object.keys(now.operation).length > 0;
  const branches: HeadMove["branches"] = [];
  for (const { name, was: to, left } of changed) {
    const from = refs.get(`refs/heads/${name}`) ?? null;
    // One that only grew, or was pushed, has lost nothing.
    const kept = from ? [...pushed, from] : pushed;
    if (!await hasCommits(reader, { tips: [to], without: kept })) continue;
    // One that is checked out elsewhere is somebody else's.
    if (await worktreeOn(repository, name)) continue;
    const isFree = from
      ? !isBusy && (from === left || await isAncestor(reader, [from, to])) &&
        !await wouldUnpush({ from, to }, { reader, refs })
      : !clashes(name, refs.keys());
    const short = to.slice(0, 7);
    if (isFree) branches.push({ name, from, to });
    else warnings.push(`branch ${name} does not go back to ${short}: other work is in the way`);
  }
  return branches;
}

function tipsOf({ others, branch, head }: RepositorySnapshot): Map<string, string> {
  const tips = new Map(others?.branches.map(({ name, tip }) => [name, tip]));
  return branch !== null && head ? tips.set(branch, head) : tips;
}
