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
  const blocks = (await git.text(["worktree", "list", "--porcelain"])).split("\n\n");
  return blocks.map((block) => {
    const field = (name: string) => new RegExp(`^${name}(.*)`, "m").exec(block)?.[1];
    return {
      path: field("worktree ") ?? "",
      head: field("HEAD "),
      branch: field("branch refs/heads/"),
      prunable: field("prunable") !== undefined,
    };
  });
}
