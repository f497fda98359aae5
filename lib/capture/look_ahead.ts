// What can be done for a save while git is still running: the last save's files are likely wanted again.
import type { GitPath } from "../git/git_path.ts";
import { type Found, inspector } from "./inspect_files.ts";
import type { CachedFile } from "./save_cache.ts";

/** Those files as they are now. */
export interface Ahead {
  found: Map<GitPath, Found>;
  /** Every one of the last save's is unchanged. */
  areAsBefore: boolean;
}

/** Whether a file's stamp proves it to be as it was last read. */
export function isUnchanged(found: Found | undefined, cached: CachedFile | undefined): boolean {
  return found?.kind === "file" && cached?.[3] === true && cached[0] === found.stat?.stamp;
}

/** Looks at each of the last save's files, and at those that were just `edited`. */
export function lookAhead(
  previous: Record<GitPath, CachedFile>,
  { root, edited }: { root: string; edited: readonly GitPath[] },
): Ahead {
  const ahead: Ahead = { found: new Map(), areAsBefore: true };
  const look = inspector(root);
  for (const path of [...Object.keys(previous), ...edited.filter((path) => !previous[path])]) {
    const found = look(path);
    if (found?.kind === "file") ahead.found.set(path, found);
    if (previous[path] && !isUnchanged(found, previous[path])) ahead.areAsBefore = false;
  }
  return ahead;
}
