import { displayPath, refName } from "./git_path.ts";
import type { Repository } from "./repository.ts";

/** One checkout of a repository. */
export interface Worktree {
  path: string;
  head: string | undefined;
  /** The short name; `undefined` when detached. */
  branch: string | undefined;
  /** Its folder is gone. */
  prunable: boolean;
}

/** The repository's checkouts, the main one first. */
export async function listWorktrees({ git }: Repository): Promise<Worktree[]> {
  const blocks = (await git.bytes(["worktree", "list", "--porcelain"])).split("\n\n");
  return blocks.map((block) => {
    const field = (name: string) => new RegExp(`^${name}(.*)`, "m").exec(block)?.[1];
    const branch = field("branch refs/heads/");
    return {
      path: displayPath(field("worktree ") ?? ""),
      head: field("HEAD "),
      branch: branch && refName(branch),
      prunable: field("prunable") !== undefined,
    };
  });
}

/** The other worktree that has a branch checked out, if any. */
export async function worktreeOn(
  repository: Repository | undefined,
  branch: string | null,
): Promise<string | undefined> {
  if (!repository || branch === null || branch === repository.branch) return;
  return (await listWorktrees(repository)).find((one) => one.branch === branch && !one.prunable)
    ?.path;
}
