// What a snapshot says of each path, with the paths that it leaves to its commit filled in.
import type { Git } from "../git/git.ts";
import type { GitPath } from "../git/git_path.ts";
import type { IndexEntry } from "../git/index_file.ts";
import { asFile, EMPTY_TREE, type Entry, rawDiff, sameEntry } from "../git/objects.ts";
import { type Change, type FileEntry, fileOf, type RepositorySnapshot } from "./snapshot.ts";

/** One path in one snapshot. */
export interface PathState {
  change: Change | undefined;
  head: Entry | undefined;
  index: IndexEntry[];
  file: FileEntry | undefined;
}

/** One path in two snapshots. */
export interface Sides {
  from: PathState;
  to: PathState;
}

/**
 * Both sides of every path that can differ, relative to the repository. `reader` must have both
 * commits; without it only the changed paths are compared.
 */
export async function comparePaths(
  [before, after]: [RepositorySnapshot, RepositorySnapshot],
  reader: Git | undefined,
): Promise<Map<GitPath, Sides>> {
  const trees = [before, after].map(({ head }) => head ?? EMPTY_TREE[after.format]);
  const committed = keyedByPath(
    reader && before.head !== after.head
      ? await rawDiff(reader, ["diff-tree", "-r", ...trees])
      : [],
  );
  const [older, newer] = [keyedByPath(before.changes), keyedByPath(after.changes)];
  const sides = new Map<GitPath, Sides>();
  for (const path of new Set([...committed.keys(), ...older.keys(), ...newer.keys()])) {
    const [from, to] = [older.get(path), newer.get(path)];
    // Where the commits do not differ, one side's HEAD is the other's too.
    const shared = reader && (from ?? to)?.base;
    const heads = committed.get(path) ?? { from: shared, to: shared };
    sides.set(path, { from: stateOf(from, heads.from), to: stateOf(to, heads.to) });
  }
  return sides;
}

/** A path's state, from its change if it has one, and else from HEAD's entry. */
export function stateOf(change: Change | undefined, committed?: Entry): PathState {
  const head = change ? change.base : committed;
  const index = change?.staged ?? (head ? [head] : []);
  const file = change && change.disk !== "unread" ? fileOf(change) : checkedOut(index[0]);
  return { change, head, index, file };
}

/** The file that git writes for an entry of a tree or an index. */
export function checkedOut(entry: Entry | undefined): FileEntry | undefined {
  if (asFile(entry)) return { mode: entry!.mode, oid: entry!.oid, filtered: true };
}

/** Whether two sides have the same entries in the index. */
export function sameIndex(a: PathState, b: PathState): boolean {
  const key = ({ index, change }: PathState) =>
    index.map(({ mode, oid, stage }) => `${mode} ${oid} ${stage ?? 0}`).join() +
    (change?.flag === "intent-to-add");
  return key(a) === key(b);
}

/** Whether writing `wanted` would change nothing on disk. */
export function isSameFile(
  { file, change, head }: PathState,
  wanted: FileEntry | undefined,
): boolean {
  if (wanted?.filtered && fileOf(change) && !change!.staged && sameEntry(head, wanted)) {
    // Bytes equal to the blob that git still calls edited lack the checkout's line ends.
    return change!.safetyCopy === true;
  }
  const [was, willBe] = [file?.permissions, wanted?.permissions];
  return sameEntry(file, wanted) && (was === undefined || willBe === undefined || was === willBe);
}

/** Items by their path. */
export function keyedByPath<T extends { path: GitPath }>(items: readonly T[]): Map<GitPath, T> {
  return new Map(items.map((item) => [item.path, item]));
}
