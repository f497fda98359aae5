// What can be done for a save while git is still running: the last save's files are likely wanted again.
import type { GitPath } from "../git/git_path.ts";
import { locate } from "../snapshot/snapshot.ts";
import { type Found, inspector } from "./inspect_files.ts";
import type { CachedFile } from "./save_cache.ts";

/** Those files as they are now. */
export interface Ahead {
  found: Map<GitPath, Found>;
  /** The content of small ones that have changed. It is stored only if it turns out to be wanted. */
  bytes: Map<Found, Uint8Array>;
  /** Every one of the last save's is unchanged. */
  areAsBefore: boolean;
}

/** Opening a file as an object costs Deno more than reading one of this size whole does. */
export const SMALL = 2 ** 18;
const MOST_BYTES = 8 * 2 ** 20;

/** Whether a file's stamp proves it to be as it was last read. */
export function isUnchanged(found: Found | undefined, cached: CachedFile | undefined): boolean {
  return found?.kind === "file" && cached?.[3] === true && cached[0] === found.stat?.stamp;
}

/** Looks at the last save's files and those just `edited`, and reads small changed ones until the deadline. */
export function lookAhead(
  previous: Record<GitPath, CachedFile>,
  { root, deadline, edited }: { root: string; deadline: number; edited: readonly GitPath[] },
): Ahead {
  const ahead: Ahead = { found: new Map(), bytes: new Map(), areAsBefore: true };
  const look = inspector(root);
  // Otherwise nobody is waiting, and memory matters more.
  let room = deadline < Infinity || edited.length > 0 ? MOST_BYTES : 0;
  for (const path of [...Object.keys(previous), ...edited.filter((path) => !previous[path])]) {
    const found = look(path);
    if (found?.kind === "file") ahead.found.set(path, found);
    if (isUnchanged(found, previous[path])) continue;
    if (previous[path]) ahead.areAsBefore = false;
    if (found?.kind !== "file" || found.stat!.isLink || found.size >= SMALL) continue;
    if ((room -= found.size) <= 0 || performance.now() > deadline) continue;
    try {
      ahead.bytes.set(found, Deno.readFileSync(locate(root, path)));
    } catch {
      // If the file is still wanted, reading it again tells what is wrong.
    }
  }
  return ahead;
}
