// An undo drops a stash only if the turn made it, and all that it holds comes back.
import type { Git } from "../git/git.ts";
import { type GitPath, outside } from "../git/git_path.ts";
import { describeObjects, rawDiff } from "../git/objects.ts";
import type { Stash } from "../git/stashes.ts";
import type { Wishes } from "../restore/target.ts";
import { partAt, type RepositorySnapshot, type Snapshot } from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import { readSnapshot } from "../store/read_stored.ts";
import { stepBefore } from "./checkpoint.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

interface Dropping {
  history: WorktreeHistory;
  /** The steps that are taken back. */
  steps: Step[];
  wishes: Wishes;
  /** The private files that come back. */
  returning: ReadonlyMap<GitPath, unknown>;
  warnings: string[];
}

/** Those of the stashes that have appeared during a turn which its undo can drop. */
export async function stashesToDrop(
  appeared: Stash[],
  { part, ...dropping }: Dropping & { part: RepositorySnapshot },
): Promise<Stash[]> {
  const { history, steps, warnings } = dropping;
  const dropped = new Set<string>();
  for (const step of appeared.length > 0 ? steps : []) {
    const earlier = stepBefore({ journal: history.journal!, first: step });
    if (!earlier) continue;
    const before = await readSnapshot(history.transaction, earlier);
    const after = await readSnapshot(history.transaction, step);
    for (const stash of stashesMade([before, after], part.prefix)) {
      if (!appeared.some(({ oid }) => oid === stash.oid)) continue;
      if (await comesBack(stash, { ...dropping, part, before })) dropped.add(stash.oid);
      else warnings.push(`stash "${stash.message}" stays: not all that it holds comes back`);
    }
  }
  return appeared.filter(({ oid }) => dropped.has(oid));
}

/** A repository's stashes, newest first. */
export function stashesOf({ others }: RepositorySnapshot): Stash[] {
  return others?.stashes ?? [];
}

/** The stashes that a repository does not have. */
export function without(stashes: Stash[], part: RepositorySnapshot): Stash[] {
  return stashes.filter(({ oid }) => !stashesOf(part).some((stash) => stash.oid === oid));
}

/** All worktrees share the stashes, so only one that names the branch here is taken for a step's. */
function stashesMade([start, end]: [Snapshot, Snapshot], prefix: GitPath): Stash[] {
  const [before, after] = [partAt(start, prefix), partAt(end, prefix)];
  const wasSkipped = start.skipped.some(({ path }) => path === `${prefix}.git`);
  if (!before?.git || !after || wasSkipped) return [];
  const here = [before, after].map(({ branch }) => branch ?? "(no branch)");
  return without(stashesOf(after), before).filter(({ message }) =>
    here.includes(/^(?:WIP on|On) ([^:]+):/.exec(message)?.[1] ?? "")
  );
}

/** Whether each of a stash's files is put back, or was written by the turn itself. */
async function comesBack(
  stash: Stash,
  { history, steps, wishes, returning, part, before }: Dropping & {
    part: RepositorySnapshot;
    before: Snapshot;
  },
): Promise<boolean> {
  const { files, stagedOnly } = await pathsIn(stash, history.reader(part));
  const wasSaved = outside(before.skipped.map(({ path }) => path));
  const turns = new Set(steps.flatMap(({ change }) => change?.paths ?? []));
  const isBack = (path: GitPath) =>
    wasSaved(path) && (wishes.files.has(path) || returning.has(path) || turns.has(path));
  return files.every((path) => isBack(part.prefix + path)) &&
    stagedOnly.every((path) => wishes.staged.has(part.prefix + path));
}

/** The files that a stash holds, and those of which it holds another version in the index. */
async function pathsIn(
  { oid }: Stash,
  reader: Git,
): Promise<Record<"files" | "stagedOnly", GitPath[]>> {
  const changed = async (...commits: string[]) =>
    (await rawDiff(reader, ["diff-tree", "-r", "--root", "--no-commit-id", ...commits]))
      .map(({ path }) => path);
  const [base, index, untracked] = [`${oid}^1`, `${oid}^2`, `${oid}^3`];
  const hasUntracked = (await describeObjects(reader, [untracked])).size > 0;
  const staged = new Set(await changed(base, index));
  return {
    files: [...await changed(base, oid), ...hasUntracked ? await changed(untracked) : []],
    stagedOnly: (await changed(index, oid)).filter((path) => staged.has(path)),
  };
}
