import type { GitPath } from "../git/git_path.ts";
import type { IndexEntry } from "../git/index_file.ts";
import { asFile, EMPTY_TREE, type Entry, rawDiff, sameEntry } from "../git/objects.ts";
import type { Change, FileEntry } from "../snapshot/snapshot.ts";
import type { RepositoryPair } from "./repository_pair.ts";

/** One side of one path. */
export interface PathState {
  change: Change | undefined;
  head: Entry | undefined;
  index: IndexEntry[];
  file: FileEntry | undefined;
}

/** Both sides of every path that can differ, relative to the repository. */
export async function comparePaths(
  pair: Pick<RepositoryPair, "current" | "saved" | "reader" | "hasBase">,
): Promise<Map<GitPath, { from: PathState; to: PathState }>> {
  const { current, saved, reader, hasBase } = pair;
  const trees = [current, saved].map(({ head }) => head ?? EMPTY_TREE[saved.format]);
  const isComparable = hasBase && current.head !== saved.head;
  const committed = byPath(
    isComparable ? await rawDiff(reader, ["diff-tree", "-r", ...trees]) : [],
  );
  const [before, after] = [byPath(current.changes), byPath(saved.changes)];
  const paths = new Set([...committed.keys(), ...before.keys(), ...after.keys()]);
  return new Map(
    paths.values().map((path) => {
      const [from, to] = [before.get(path), after.get(path)];
      // Where the commits do not differ, one side's HEAD is the other's too.
      const shared = hasBase ? (from ?? to)?.base : undefined;
      const heads = committed.get(path) ?? { from: shared, to: shared };
      return [path, { from: stateOf(from, heads.from), to: stateOf(to, heads.to) }];
    }),
  );
}

/** A path's state, from its change if it has one, and else from HEAD's entry. */
export function stateOf(change: Change | undefined, committed?: Entry): PathState {
  const head = change ? change.base : committed;
  const index = change?.staged ?? (head ? [head] : []);
  if (change?.file !== undefined) return { change, head, index, file: change.file ?? undefined };
  const entry = asFile(index[0]);
  return {
    change,
    head,
    index,
    file: entry && { mode: entry.mode, oid: entry.oid, filtered: true },
  };
}

/** Whether two sides have the same entries in the index. */
export function sameIndex(a: PathState, b: PathState): boolean {
  const key = ({ index, change }: PathState) =>
    index.map(({ mode, oid, stage }) => `${mode} ${oid} ${stage ?? 0}`).join() +
    (change?.flag === "intent-to-add");
  return key(a) === key(b);
}

/** Whether writing `to` would change nothing on disk. */
export function isSameFile({ file, change, head }: PathState, to: FileEntry | undefined): boolean {
  if (to?.filtered && change?.file && !change.staged && sameEntry(head, to)) {
    // Bytes equal to the blob that git still calls edited lack the checkout's line ends.
    return change.pinned === true;
  }
  const [was, wanted] = [file?.permissions, to?.permissions];
  return sameEntry(file, to) && (was === undefined || wanted === undefined || was === wanted);
}

function byPath<T extends { path: GitPath }>(items: T[]): Map<GitPath, T> {
  return new Map(items.map((item) => [item.path, item]));
}
