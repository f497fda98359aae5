import { snapshotPath } from "../capture/private_files.ts";
import type { GitPath } from "../git/git_path.ts";
import { Failure } from "../system/failure.ts";
import { canonical, canonicalEntry } from "../system/files.ts";
import { resolvePath } from "../tools/shell/paths.ts";

/** Paths as the user typed them in `directory`, as a snapshot of `root` names them. */
export function typedPaths(
  typed: readonly string[],
  { root, directory }: { root: string; directory: string },
): GitPath[] {
  return typed.map((name) => {
    const path = snapshotPath(root, typedPlace(name, directory));
    if (path !== undefined) return path;
    throw new Failure(`Cannot use ${name}: it is one of git's own files`, {
      hint: "Name a file of the worktree",
    });
  });
}

/** One such path as an absolute one, with the links in its folders resolved. */
export function typedPlace(name: string, directory: string): string {
  return canonicalEntry(resolvePath(canonical(directory), name));
}
