import type { HeadMove } from "../history/manifest.ts";
import { type GitPath, outsideAll } from "../git/git_path.ts";
import { isWork } from "../snapshot/snapshot.ts";
import { chooseMove } from "./choose_move.ts";
import { comparePaths, isSameFile, type PathState, sameIndex } from "./compare_paths.ts";
import { isLedger } from "./ledger_merge.ts";
import type { PlanOptions } from "./plan.ts";
import type { Candidate } from "./plan_files.ts";
import type { RepositoryPair } from "./repository_pair.ts";

/** What happens inside one repository's `.git`. */
export interface RepositoryPlan extends RepositoryPair {
  action: "update" | "create" | "remove" | "files only";
  move: HeadMove;
  /** HEAD ends on the saved commit and everything is restored. */
  exact: boolean;
  /** The paths whose index entries or marks change, relative to the repository. */
  index: Map<GitPath, PathState>;
  /** Those that a sparse checkout leaves off the disk. */
  sparse: Set<GitPath>;
}

type Sides = Awaited<ReturnType<typeof comparePaths>>;

/** Decides on a repository's HEAD and index, and which of its files are to be restored. */
export async function planRepository(
  pair: RepositoryPair,
  options: PlanOptions & { remove: boolean },
): Promise<{ plan: RepositoryPlan; candidates: Candidate[] }> {
  const { prefix, current, saved, hasBase } = pair;
  const { captured, undo, paths, all, remove } = options;
  const sides = await comparePaths(pair);
  const action = remove ? "remove" : actionFor(pair, paths);
  const stay = { head: current.head, branch: current.branch, branches: [] };
  const move = options.move ?? (paths || !saved.git ? stay : await chooseMove(pair, {
    isClean: action === "create" || hasNothingToLose(pair, sides),
    undone: undo?.moves[prefix],
    spareBranch: `restored-${options.id}`,
  }));
  const isAtSaved = remove || move.head === saved.head;
  const plan: RepositoryPlan = {
    ...pair,
    action,
    move,
    exact: isAtSaved && !paths,
    index: new Map(),
    sparse: new Set(),
  };

  const takesEveryFile = hasBase && (isAtSaved || all || paths);
  const hasIndex = action === "update" || action === "create";
  const isUnasked = outsideAll(paths ?? [""]);
  const touched = new Set(undo?.touched);
  const skippedNow = new Set(captured.snapshot.skipped.map(({ path }) => path));
  const offDisk = sides.size > 0 ? await pathsOffDisk(pair) : new Set();
  const candidates: Candidate[] = [];
  for (const [relative, { from, to }] of sides) {
    const path = prefix + relative;
    if (isUnasked(path) || !(takesEveryFile || to.change || touched.has(path))) continue;
    const isOffDisk = offDisk.has(relative);
    const staysOffDisk = isOffDisk && !to.change && to.file;
    const now = isOffDisk && !from.change ? { ...from, file: undefined } : from;
    if (!staysOffDisk) candidates.push({ path, pair, from: now, to });
    // The safety save does not hold the staged content of a path that it skipped whole.
    if (!hasIndex || (skippedNow.has(path) && !from.change)) continue;
    if (!indexChanges({ from, to }, { isAtSaved })) continue;
    plan.index.set(relative, to);
    if (staysOffDisk) plan.sparse.add(relative);
  }
  return { plan, candidates };
}

function actionFor(
  { saved, repository }: RepositoryPair,
  paths: GitPath[] | undefined,
): RepositoryPlan["action"] {
  if (!saved.git) return "files only";
  if (repository) return "update";
  return paths ? "files only" : "create";
}

/** Clean but for what the checkpoint has too, such as the untracked files that a hard reset leaves. */
function hasNothingToLose({ prefix, current, saved }: RepositoryPair, sides: Sides): boolean {
  const [doing, wasDoing] = [current, saved].map(({ operation }) => JSON.stringify(operation));
  if (doing !== "{}" && doing !== wasDoing) return false;
  return sides.entries().every(([path, { from, to }]) => {
    if (!from.change || !isWork(from.change) || isLedger(prefix + path)) return true;
    return isSameFile(from, to.file) && (!from.change.staged || sameIndex(from, to));
  });
}

function indexChanges(
  { from, to }: { from: PathState; to: PathState },
  { isAtSaved }: { isAtSaved: boolean },
): boolean {
  // On another commit the whole saved index would stage a revert of everything since.
  const wasStaged = to.change?.staged && !to.index[0]?.stage;
  const lacksMark = to.change?.flag !== undefined && to.change.flag !== from.change?.flag;
  return Boolean(isAtSaved || wasStaged) && (lacksMark || !sameIndex(from, to));
}

/** The index's paths that git has been told not to expect on disk. */
async function pathsOffDisk({ repository }: RepositoryPair): Promise<Set<GitPath>> {
  const paths = new Set<GitPath>();
  for await (const batch of repository?.git.recordBatches(["ls-files", "-t", "-z"]) ?? []) {
    for (const [, path] of `\0${batch}`.matchAll(/\0S ([^\0]+)/g)) paths.add(path!);
  }
  return paths;
}
