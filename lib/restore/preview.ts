import { displayPath, type GitPath } from "../git/git_path.ts";
import { displaySkips } from "../snapshot/snapshot.ts";
import type { Plan } from "./plan.ts";

/** What a restore does to one repository's HEAD. */
export interface HeadPreview {
  /** `.` for the top repository. */
  repository: string;
  /** `stays` means that HEAD is not the saved commit and does not become it. */
  outcome: "same" | "moves" | "stays";
  head: string | null;
  branch: string | null;
  /** Branches made for saved commits that would be on no other. */
  spareBranches: string[];
}

/** What a restore or a pickup changes. Paths are relative to the worktree. */
export interface Preview {
  write: string[];
  delete: string[];
  /** Paths whose staged state changes. */
  index: string[];
  heads: HeadPreview[];
  /** Saved work that cannot be put back. */
  blocked: { path: string; reason: string }[];
  /** Files that stay although the checkpoint lacks them. */
  spared: { path: string; reason: string }[];
}

/** A plan as plain data. */
export function previewOf({ steps, appends, repositories, blocked, spared }: Plan): Preview {
  const names = (paths: Iterable<GitPath>) => [...paths].sort().map(displayPath);

  const { write = [], remove = [] } = Object.groupBy(
    steps.keys(),
    (path) => steps.get(path)!.to ? "write" : "remove",
  );
  return {
    write: names([...write, ...appends.keys()]),
    delete: names(remove),
    index: names(
      repositories.flatMap(({ prefix, index }) => [...index.keys()].map((path) => prefix + path)),
    ),
    heads: repositories.filter(({ saved }) => saved.git).map(({ prefix, move, saved, current }) => {
      const isThere = move.head === current.head && move.branch === current.branch;
      const stays = move.head !== saved.head;
      return {
        repository: displayPath(prefix) || ".",
        outcome: stays ? "stays" : isThere ? "same" : "moves",
        head: move.head,
        branch: move.branch,
        spareBranches: stays ? move.branches.map(({ name }) => name) : [],
      };
    }),
    blocked: displaySkips(blocked),
    spared: displaySkips(spared),
  };
}
