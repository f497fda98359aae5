import type { GitPath } from "../git/git_path.ts";
import type { Cause } from "../snapshot/step.ts";
import { fileDifferences } from "../store/patch.ts";
import { type Comparison, countLines } from "./compare.ts";
import { authorOf } from "./losses/judge_file.ts";
import type { ReviewState } from "./review_state.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

interface Changed {
  comparison: Comparison;
  cause: Cause;
  paths: Set<GitPath>;
  /** Those of the paths that are still their earlier author's work. */
  sameAuthor: Set<GitPath>;
}

/** Notes each file's author and lines. Only changed files are counted, so a step costs what it changed. */
export async function updateFiles(
  { comparison, cause, paths, sameAuthor }: Changed,
  { history, state }: { history: WorktreeHistory; state: ReviewState },
): Promise<void> {
  const known = new Map(state.files.map((file) => [file[0], file]));
  const authorAt = (path: GitPath) =>
    paths.has(path) && !sameAuthor.has(path) ? authorOf(cause) : known.get(path)?.[1] ?? "user";
  state.files = comparison.after.private.map(({ path }) => [path, authorAt(path), 0, 0]);
  for (const { before, after: part } of comparison.parts) {
    const all = fileDifferences(part).map((file) => ({ ...file, path: part.prefix + file.path }));
    const stale = new Set(
      all.filter(({ path }) => before.head !== part.head || paths.has(path) || !known.has(path)),
    );
    const counts = await countLines([...stale], { part, history });
    const hasStopped = Object.keys(part.operation).length > 0 &&
      JSON.stringify(part.operation) !== JSON.stringify(before.operation);
    const authorOfNew = (path: GitPath) =>
      hasStopped && paths.has(path) ? "merged" : authorAt(path);
    for (const file of all) {
      const { added = 0, removed = 0 } = counts.get(file.path) ?? {};
      state.files.push(
        stale.has(file)
          ? [file.path, authorOfNew(file.path), added, removed]
          : known.get(file.path)!,
      );
    }
  }
}
