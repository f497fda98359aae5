// Which folders are too large or too personal to be saved whole without being asked.
import { type GitPath, pathsIn } from "../git/git_path.ts";
import { canonical, walkFiles } from "../system/files.ts";
import { homeDir, isInside, relativeTo, statePath } from "../system/home.ts";
import { GENERATED_FOLDERS } from "./generated.ts";
import type { Job } from "./job.ts";
import { wasCrowded } from "./save_cache.ts";

const LARGE = { files: 2000, bytes: 50 * 2 ** 20 };

const realPaths = new Map<string, string>();

/** Why only a session's own files are saved here; `undefined` if everything is. */
export function reasonToNarrow(
  job: Job,
  { hasGit, isDamaged }: { hasGit: boolean; isDamaged: boolean },
): string | undefined {
  const isUnasked = job.automatic || isDamaged;
  const inHome = relativeTo(canonical(homeDir()), job.root);
  if (inHome === "" && (hasGit || isUnasked)) return "this is the home folder";
  if (hasGit || !isUnasked) return;
  if (inHome?.startsWith(".")) return "this is a hidden folder in the home folder";
  if (!wasCrowded("", job)) {
    if (!isLarge(job.root)) return;
    job.next.crowded[""] = Date.now();
  }
  return "this is a large folder without git";
}

/** Whether a canonical path is our own folder or lies in it. */
export function isOwnFolder(path: string): boolean {
  return isInside(path, ownFolder());
}

/** Our own folder as a path in the worktree, if it lies there. */
export function ownFolderIn(root: string): GitPath[] {
  return pathsIn(root, [ownFolder()]).map((path) => `${path}/`);
}

function ownFolder(): string {
  return realPaths.getOrInsertComputed(statePath(), canonical);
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
