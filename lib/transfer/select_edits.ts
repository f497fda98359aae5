import { displayPath, type GitPath, within } from "../git/git_path.ts";
import { operationName } from "../git/operation.ts";
import { type Change, isWork, type Skip, type Snapshot } from "../snapshot/snapshot.ts";

/** A snapshot split into what a handoff carries and what it does not. */
export interface Selection {
  /** The top repository with only the changes that travel. */
  snapshot: Snapshot;
  travelling: Change[];
  behind: Skip[];
}

/** Leaves out what is excluded, hidden from git, skipped, or in another repository. */
export function selectEdits(
  { repositories: [top, ...nested], skipped }: Snapshot,
  excluded: GitPath[],
): Selection {
  const isExcluded = within(excluded);
  // Commits are pushed whatever their size.
  const behind = skipped.filter(({ path }) => !/^\.git(\/|$)/.test(path));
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
  return { snapshot, travelling, behind };
}
