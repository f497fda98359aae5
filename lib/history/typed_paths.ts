import { resolve } from "node:path";
import { snapshotPath } from "../capture/private_files.ts";
import type { GitPath } from "../git/git_path.ts";
import { Failure } from "../system/failure.ts";
import { canonical, canonicalEntry } from "../system/files.ts";

/** Paths as the user typed them in `directory`, as a snapshot of `root` names them. */
export function typedPaths(
  typed: readonly string[],
  { root, directory }: { root: string; directory: string },
): GitPath[] {
  return typed.map((name) => {
    const path = snapshotPath(root, canonicalEntry(resolve(canonical(directory), name)));
    if (path !== undefined) return path;
    throw new Failure(`Cannot use ${name}: it is one of git's own files`, {
      hint: "Name a file of the worktree",
    });
  });
}
