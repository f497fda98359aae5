// How two snapshots of a worktree differ.
import { GitFailure } from "../git/git.ts";
import { type GitPath, outside, within } from "../git/git_path.ts";
import { type Difference, sameEntry } from "../git/objects.ts";
import { comparePaths, type Sides } from "../snapshot/path_state.ts";
import {
  allChanges,
  emptyRepository,
  type FileEntry,
  fileOf,
  partAt,
  privateFiles,
  type RepositorySnapshot,
  type Snapshot,
  withParts,
} from "../snapshot/snapshot.ts";
import { type LineCounts, type Patch, preparePatch } from "../store/patch.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** A file that differs. Its path is from the top of the worktree, or absolute. */
export type FileDifference = Difference<FileEntry>;

/** One repository in two snapshots. */
export interface PartComparison {
  before: RepositorySnapshot;
  after: RepositorySnapshot;
  /** False if a commit was not to be had, so that only the changed paths were compared. */
  isWhole: boolean;
  /** Every path that either snapshot mentions, from the top of the worktree. */
  sides: Map<GitPath, Sides>;
  files: FileDifference[];
}

/** Two snapshots. */
export interface Comparison {
  before: Snapshot;
  after: Snapshot;
  parts: PartComparison[];
  /** The private files of `before` that differ, and those that `after` adds. */
  private: FileDifference[];
}

/** Compares two snapshots, leaving out what either did not look at. */
export async function compare(
  [older, newer]: [Snapshot, Snapshot],
  { history, released = [] }: { history: WorktreeHistory; released?: GitPath[] | undefined },
): Promise<Comparison> {
  const [before, after] = [withoutSafetyCopies(older), withoutSafetyCopies(newer)];
  const skipped = [...before.skipped, ...after.skipped].map(({ path }) => path).filter(Boolean);
  const [wasRead, isReleased] = [outside(skipped), within(released)];
  const [seenBefore, seenAfter] = [ownFiles(before), ownFiles(after)];
  const parts: PartComparison[] = [];
  for (
    const [prefix, [known]] of Map.groupBy(
      [...before.repositories, ...after.repositories],
      (part) => part.prefix,
    )
  ) {
    const missing = { ...emptyRepository(known!), head: known!.head };
    const part = await comparePart([
      partAt(before, prefix) ?? missing,
      partAt(after, prefix) ?? missing,
    ], history);
    for (const [path, { from, to }] of part.sides) {
      // A file can pass from one repository to another, and between ignored and untracked.
      const difference = {
        path,
        from: from.file ?? seenBefore.get(path),
        to: to.file ?? seenAfter.get(path),
      };
      const isUnseen = !difference.to && isReleased(path);
      if (!sameEntry(difference.from, difference.to) && wasRead(path) && !isUnseen) {
        part.files.push(difference);
      }
    }
    parts.push(part);
  }
  const inParts = (path: GitPath) => parts.some(({ sides }) => sides.has(path));
  const [was, now] = [privateFiles(before), privateFiles(after)];
  const privates = [...new Set([...was.keys(), ...now.keys()])]
    .map((path) => ({ path, from: was.get(path), to: now.get(path) }))
    .filter(({ path, from, to }) =>
      !sameEntry(from, to) && !inParts(path) && (to || (wasRead(path) && !isReleased(path)))
    );
  return { before, after, parts, private: privates };
}

/** The patch for some of a repository's differences. */
export function patchOf(
  differences: Difference[],
  { part, history }: { part: RepositorySnapshot; history: WorktreeHistory },
): Promise<Patch> {
  const { transaction: scratch } = history;
  return preparePatch(differences, {
    scratch,
    format: part.format,
    objectFolders: history.objectFolders(part),
  });
}

/** The lines that some of a repository's differences add and remove. */
export async function countLines(
  differences: Difference[],
  source: { part: RepositorySnapshot; history: WorktreeHistory },
): Promise<LineCounts> {
  return differences.length > 0
    ? await (await patchOf(differences, source)).countLines()
    : new Map();
}

async function comparePart(
  [before, after]: [RepositorySnapshot, RepositorySnapshot],
  history: WorktreeHistory,
): Promise<PartComparison> {
  const isComparable = before.git === after.git && before.format === after.format ||
    before.head === after.head;
  let sides = isComparable
    ? await comparePaths([before, after], history.reader(after))
      .catch((error) => error instanceof GitFailure ? undefined : Promise.reject(error))
    : undefined;
  const isWhole = sides !== undefined;
  sides ??= await comparePaths([before, after], undefined);
  // Where a `.git` has come or gone, every file would look new or deleted.
  const isTelling = ([, { from, to }]: [GitPath, Sides]) =>
    isComparable || (before.git ? from.change : to.change);
  const entries = sides.entries().filter(isTelling).map(([path, side]) =>
    [before.prefix + path, side] as const
  );
  return { before, after, isWhole, sides: new Map(entries), files: [] };
}

/** Every file whose bytes a snapshot holds. */
export function ownFiles(snapshot: Snapshot): Map<GitPath, FileEntry> {
  const files = privateFiles(snapshot);
  for (const [path, change] of allChanges(snapshot)) {
    if (fileOf(change)) files.set(path, fileOf(change)!);
  }
  return files;
}

function withoutSafetyCopies(snapshot: Snapshot): Snapshot {
  return withParts(snapshot, (part) => ({
    ...part,
    changes: part.changes.flatMap((change) => {
      if (!change.safetyCopy) return change;
      return change.staged ? { ...change, disk: "unread" as const, safetyCopy: undefined } : [];
    }),
  }));
}
