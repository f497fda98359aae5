import { resolve } from "node:path";
import type { Capture } from "../capture/capture.ts";
import { isGenerated } from "../capture/generated.ts";
import { displayPath, type GitPath, outside, pathsIn, toGitPath, within } from "../git/git_path.ts";
import { operationName } from "../git/operation.ts";
import { allChanges, type Change, isWork, type Skip, type Snapshot } from "../snapshot/snapshot.ts";
import { Failure } from "../system/failure.ts";
import { exists } from "../system/files.ts";
import { isAbsolutePath } from "../system/home.ts";

/** Planning files lie outside the worktree. The secret check, `--allow` and `--exclude` call it this. */
export const PLAN_FOLDER = ".plan/";

/** A snapshot split into what a handoff carries and what it does not. */
export interface Selection {
  /** The top repository with only the changes that travel. */
  snapshot: Snapshot;
  travelling: Change[];
  /** The planning files that travel, as text by name. */
  plan: Map<string, string>;
  behind: Skip[];
  /** The paths given to `--exclude`. */
  excluded: GitPath[];
  /** What git ignores, but for what is generated. */
  ignored: GitPath[];
}

/** Leaves out what is excluded, hidden from git, skipped, or in another repository. */
export function selectEdits(
  captured: Capture,
  { directory, exclude = [], plan: whole = new Map() }: {
    directory: string;
    exclude: string[] | undefined;
    plan: Map<string, string> | undefined;
  },
): Selection {
  const { repositories: [top, ...nested], skipped } = captured.snapshot;
  const inPlan = (name: string) => PLAN_FOLDER + toGitPath(name);
  const planPaths = [...whole.keys()].map(inPlan);
  const excluded = exclude.map((typed) => excludedPath(typed, { captured, directory, planPaths }));
  const isExcluded = within(excluded);
  const plan = new Map(whole.entries().filter(([name]) => !isExcluded(inPlan(name))));
  const isSeenByGit = outside(captured.ignored);
  // Commits are pushed whatever their size, and nothing outside the worktree is even named.
  const behind = [
    ...skipped.filter(({ path }) =>
      !/^\.git(\/|$)/.test(path) && !isAbsolutePath(path) && isSeenByGit(path)
    ),
    ...planPaths.filter(isExcluded).map((path) => ({ path, reason: "excluded" })),
  ];
  const travelling = top.changes.filter(isWork).filter(({ path, flag }) => {
    const isHidden = flag && flag !== "intent-to-add";
    if (isHidden) behind.push({ path, reason: `marked ${flag}, so git would not commit it` });
    else if (isExcluded(path)) behind.push({ path, reason: "excluded" });
    return !isHidden && !isExcluded(path);
  });
  for (const { prefix, changes, history } of nested) {
    if (!changes.some(isWork) && !history?.unpushed) continue;
    behind.push({
      path: prefix,
      reason: `a repository of its own; run handoff in ${displayPath(prefix)}`,
    });
  }
  const doing = operationName(top.operation);
  if (doing) {
    behind.push({
      path: ".git",
      reason: `the ${doing} in progress; only its files and conflicts travel`,
    });
  }
  const snapshot: Snapshot = {
    repositories: [{ ...top, changes: travelling }],
    private: [],
    skipped: behind,
    partial: false,
  };
  const ignored = captured.ignored.filter((path) => !isGenerated(path));
  return { snapshot, travelling, plan, behind, excluded, ignored };
}

/** A path that matches nothing is refused: the file that was meant would be pushed. */
function excludedPath(
  typed: string,
  { captured: { root, snapshot }, directory, planPaths }: {
    captured: Capture;
    directory: string;
    planPaths: GitPath[];
  },
): GitPath {
  if (typed && planPaths.some(within([toGitPath(typed)]))) return toGitPath(typed);
  const absolute = resolve(directory, typed);
  const [path] = absolute === root ? [""] : pathsIn(root, [absolute]);
  const changed = allChanges(snapshot).map(([path]) => path);
  if (path !== undefined && (exists(absolute) || changed.some(within([path])))) return path;
  throw new Failure(`Cannot exclude ${typed}: the worktree has no such file or folder`, {
    exitCode: 2,
    hint: "Check the spelling; patterns are not expanded",
  });
}
