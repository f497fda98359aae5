import { type GitPath, within } from "../git/git_path.ts";
import { isEnabled } from "../git/repository.ts";
import { comparePaths, isSameFile, sameIndex, type Sides } from "../snapshot/path_state.ts";
import { fileOf, isWork } from "../snapshot/snapshot.ts";
import { chooseMove } from "./choose_move.ts";
import type { Candidate, GrowingFiles, PlanOptions, RepositoryPlan } from "./plan_types.ts";
import type { RepositoryPair } from "./repository_pair.ts";

/** Decides on a repository's HEAD and index, and which of its files are to be restored. */
export async function planRepository(
  pair: RepositoryPair,
  options: PlanOptions & { remove: boolean },
): Promise<{ plan: RepositoryPlan; candidates: Candidate[] }> {
  const { prefix, current, saved } = pair;
  const { captured, reversal, paths, all, remove, growing } = options;
  const hasCommits = pair.hasBase && pair.canUseGit;
  const [sides, offDisk] = await Promise.all([
    comparePaths([current, saved], hasCommits ? pair.reader : undefined),
    pathsOffDisk(pair),
  ]);
  const action = remove ? "remove" : actionFor(pair, options);
  const hasIndex = action === "update" || action === "create";
  const undone = reversal?.moves[prefix];
  const mayMove = (hasIndex && !paths) || remove;
  const move = options.moves?.get(prefix) ?? (mayMove
    ? await chooseMove(pair, {
      isClean: action === "create" || hasNothingToLose(pair, { sides, growing }),
      undone,
      spareBranch: `restored-${options.id}`,
    })
    : { head: current.head, branch: current.branch, branches: [] });
  const isAtSaved = remove || move.head === saved.head;
  const plan: RepositoryPlan = {
    ...pair,
    action,
    linkTo: prefix === "" ? options.linkTo : undefined,
    move,
    exact: isAtSaved && !paths,
    index: new Map(),
    sparse: new Set(),
    offDisk: [...sides.keys()].filter((path) => offDisk.has(path)),
  };

  const takesEveryFile = hasCommits && (isAtSaved || all || paths);
  const isAsked = within(paths ?? [""]);
  const touched = new Set(reversal?.touched);
  const skippedNow = new Set(captured.snapshot.skipped.map(({ path }) => path));
  const candidates: Candidate[] = [];
  for (const [relative, { from, to }] of sides) {
    const path = prefix + relative;
    if (!isAsked(path) || !(takesEveryFile || to.change || touched.has(path))) continue;
    const isOffDisk = offDisk.has(relative);
    const staysOffDisk = to.file && !to.change &&
      (isOffDisk || undone?.offDisk?.includes(relative));
    const now = isOffDisk && !from.change ? { ...from, file: undefined } : from;
    if (!staysOffDisk || now.file) {
      candidates.push({
        path,
        pair,
        from: now,
        to: staysOffDisk ? { ...to, file: undefined } : to,
      });
    }
    // The safety save does not hold the staged content of a path that it skipped whole.
    if (!hasIndex || (skippedNow.has(path) && !from.change)) continue;
    if (!indexChanges({ from, to }, { isAtSaved }) && !(staysOffDisk && !isOffDisk)) continue;
    plan.index.set(relative, to);
    if (staysOffDisk) plan.sparse.add(relative);
  }

  return { plan, candidates };
}

function actionFor(
  { saved, repository, canUseGit }: RepositoryPair,
  { paths, filesOnly }: PlanOptions,
): RepositoryPlan["action"] {
  if (!saved.git || !canUseGit || filesOnly) return "files only";
  if (repository) return "update";
  return paths ? "files only" : "create";
}

/** Clean but for what the checkpoint has too, such as the untracked files that a hard reset leaves. */
function hasNothingToLose(
  { prefix, current, saved }: RepositoryPair,
  { sides, growing }: { sides: Map<GitPath, Sides>; growing: GrowingFiles },
): boolean {
  const [doing, wasDoing] = [current, saved].map(({ operation }) => JSON.stringify(operation));
  if (doing !== "{}" && doing !== wasDoing) return false;
  return sides.entries().every(([path, { from, to }]) => {
    if (!from.change || !isWork(from.change) || growing.includes(prefix + path)) return true;
    return isSameFile(from, to.file) && (!from.change.staged || sameIndex(from, to));
  });
}

function indexChanges({ from, to }: Sides, { isAtSaved }: { isAtSaved: boolean }): boolean {
  // On another commit the whole saved index would stage a revert of everything since.
  const wasStaged = to.change?.staged && !to.index[0]?.stage;
  const lacksMark = to.change?.flag !== undefined && to.change.flag !== from.change?.flag;
  return Boolean(isAtSaved || wasStaged) && (lacksMark || !sameIndex(from, to));
}

/** The index's paths that git has been told not to expect on disk. */
async function pathsOffDisk(
  { repository, current, hasHiddenFiles }: RepositoryPair,
): Promise<Set<GitPath>> {
  const paths = new Set<GitPath>();
  if (!repository || !(hasHiddenFiles || isEnabled(repository, "core.sparsecheckout"))) {
    return paths;
  }
  for await (const batch of repository.git.batches(["ls-files", "-t", "-z"])) {
    for (const [, path] of `\0${batch}`.matchAll(/\0S ([^\0]+)/g)) paths.add(path!);
  }
  for (const change of current.changes) if (fileOf(change)) paths.delete(change.path);
  return paths;
}
