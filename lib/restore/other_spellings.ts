// On a disk that ignores case or Unicode form, two paths of git's can be one file.
import { checkedOut } from "../snapshot/path_state.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import { readEntries } from "../git/index_file.ts";
import { foldName, hasOtherSpellings } from "../system/spelling.ts";
import type { FileStep } from "./plan_types.ts";

/** A path as such a disk compares it. */
export function foldPath(path: GitPath): string {
  return foldName(displayPath(path));
}

/** Writes for the tracked files that deleting an untracked spelling of them would take along. */
export async function rewritesAfterDeleting(
  steps: Map<GitPath, FileStep>,
  root: string,
): Promise<FileStep[]> {
  const isShared = ({ path, to }: FileStep) =>
    !to && hasOtherSpellings(`${root}/${displayPath(path)}`, displayPath(path));
  const rewrites: FileStep[] = [];
  for (const [pair, shared] of Map.groupBy(steps.values().filter(isShared), ({ pair }) => pair)) {
    const doomed = new Map(shared.map((step) => [foldPath(step.path), step]));
    for (const [name, entry] of pair.repository ? await readEntries(pair.repository.git) : []) {
      const path = pair.prefix + name;
      const twin = doomed.get(foldPath(path));
      if (!twin || steps.has(path)) continue;
      const saved = pair.saved.changes.find((change) => change.path === name)?.disk ?? "unread";
      if (saved === "absent") continue;
      rewrites.push({
        path,
        pair,
        from: undefined,
        to: saved === "unread" ? checkedOut(entry) : saved,
      });
    }
  }
  return rewrites;
}

/** The writes that would land on the file of an earlier one. */
export function collidingWrites(steps: Map<GitPath, FileStep>, root: string): GitPath[] {
  const written = steps.values().filter(({ to }) => to).map(({ path }) => path);
  const later = Map.groupBy(written, foldPath).values().flatMap((same) => same.slice(1)).toArray();
  return later.length > 0 && hasOtherSpellings(`${root}/.git`, ".git") ? later : [];
}
