// Which folders are too large or too personal to be saved whole without being asked.
import { relative } from "node:path";
import { type GitPath, pathsIn } from "../git/git_path.ts";
import { canonical, walkFiles } from "../system/files.ts";
import { homeDir, isInside, statePath } from "../system/home.ts";
import { GENERATED_FOLDERS } from "./budget.ts";

const LARGE = { files: 2000, bytes: 50 * 2 ** 20 };

/** Why only the session's own files are saved here; `undefined` if everything is. */
export function reasonToNarrow(
  root: string,
  { hasGit, automatic }: { hasGit: boolean; automatic: boolean },
): string | undefined {
  const home = canonical(homeDir());
  if (root === home && (hasGit || automatic)) return "this is the home folder";
  if (hasGit || !automatic) return;
  if (isInside(root, home) && relative(home, root).startsWith(".")) {
    return "this is a hidden folder in the home folder";
  }
  if (isLarge(root)) return "this is a large folder without git";
}

/** Whether `root` is our own folder or lies in it. */
export function isOwnFolder(root: string): boolean {
  return isInside(root, canonical(statePath()));
}

/** Our own folder as a path in the worktree, if it lies there. */
export function ownFolderIn(root: string): GitPath[] {
  return pathsIn(root, [canonical(statePath())]).map((path) => `${path}/`);
}

function isLarge(root: string): boolean {
  let files = 0;
  let bytes = 0;
  const enters = (name: string) => name !== ".git" && !GENERATED_FOLDERS.has(name);
  try {
    for (const [, { size }] of walkFiles(root, enters)) {
      if (++files > LARGE.files || (bytes += size) > LARGE.bytes) return true;
    }
  } catch (error) {
    // A folder that holds other people's files is not one project.
    if (error instanceof Deno.errors.PermissionDenied) return true;
    throw error;
  }
  return false;
}
