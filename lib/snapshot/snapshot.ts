// A snapshot is how a worktree differs from its commits. docs/store.md describes the format.
import { displayPath, type GitPath } from "../git/git_path.ts";
import type { IndexEntry } from "../git/index_file.ts";
import { asFile, type Entry, sameEntry } from "../git/objects.ts";
import type { Operation } from "../git/operation.ts";
import type { ObjectFormat } from "../git/repository.ts";
import type { Stash } from "../git/stashes.ts";
import { isAbsolutePath } from "../system/home.ts";

/** A file or link and its content. */
export interface FileEntry extends Entry {
  /** Permission bits, where they are known. */
  permissions?: number | undefined;
  /** The blob is git's form of the file, not its bytes: writing it needs the checkout's filters. */
  filtered?: boolean | undefined;
}

/** One path that differs from HEAD. */
export interface Change {
  path: GitPath;
  /** HEAD's entry, if it has one. */
  base?: Entry | undefined;
  /** The index's entries where they differ from HEAD: none for a removal, several in a conflict. */
  staged?: IndexEntry[] | undefined;
  /** An `unread` file is what the index checks out, or else is ignored or skipped. */
  disk: FileEntry | "absent" | "unread";
  flag?: "intent-to-add" | "assume-unchanged" | "skip-worktree" | undefined;
  /** Git sees no change here; the file is held because it was about to be overwritten. */
  safetyCopy?: boolean | undefined;
}

/** Commits that the store holds. */
export interface SavedCommits {
  tips: string[];
  /** The commits that they build on, which must come from the remote. */
  bases: string[];
  /** Saved commits whose parents a shallow clone did not have. */
  shallow: string[];
}

/** HEAD's commits, and those that a merge or rebase in progress needs. */
export interface History extends SavedCommits {
  /** How many of HEAD's commits no remote branch has. */
  unpushed: number;
  /** The newest of those, as a short id and a redacted subject. */
  newest: string[];
  /** The LFS objects that the saved commits point to, by their own SHA-256. */
  lfs: string[];
}

/** The stashes, and the branches besides HEAD's that have commits which no remote branch has. */
export interface OtherRefs extends SavedCommits {
  branches: { name: string; tip: string }[];
  stashes: Stash[];
}

/** One repository of a worktree, or a folder without git. */
export interface RepositorySnapshot {
  /** Where it lies in the worktree: `""`, or a path ending in `/`. */
  prefix: GitPath;
  /** False for a folder without git. */
  git: boolean;
  format: ObjectFormat;
  head: string | null;
  branch: string | null;
  /** The main remote's address, without credentials. */
  remote?: string | undefined;
  /** A partial clone, whose commits lack the blobs that it never fetched. */
  isPartial?: boolean | undefined;
  history?: History | undefined;
  others?: OtherRefs | undefined;
  /** Paths are relative to the repository. */
  changes: Change[];
  operation: Operation;
  /** The blob that holds each LFS object of the saved commits and the index. */
  lfs: Record<string, string>;
}

/**
 * A file that git does not see: an ignored one, by its path in the worktree, or one outside it, by
 * its absolute path. It never leaves the store unasked. Its blob is always named by SHA-1.
 */
export interface PrivateFile {
  path: GitPath;
  file: FileEntry;
}

/** What was not saved: a file, or with a final `/` the new files of a folder. `""` is all of them. */
export interface Skip {
  /** Relative to the worktree, unless it lies outside. */
  path: string;
  /** Why, in words for the user. */
  reason: string;
}

/** A worktree's state. */
export interface Snapshot {
  /** The worktree's own repository first, then those nested in it. */
  repositories: [RepositorySnapshot, ...RepositorySnapshot[]];
  private: PrivateFile[];
  skipped: Skip[];
  /** Of the untracked files, only those that a session edited were looked at. */
  partial: boolean;
}

/** Skipped paths as people read them; the whole worktree is `.`. */
export function displaySkips(skips: readonly Skip[]): Skip[] {
  return skips.map(({ path, reason }) => ({ path: displayPath(path) || ".", reason }));
}

/** The file's own content, if that was read. */
export function fileOf(change: Change | undefined): FileEntry | undefined {
  if (typeof change?.disk === "object") return change.disk;
}

/** Whether the file on disk differs from HEAD. */
export function isFileChanged(change: Change): boolean {
  return change.disk !== "unread" && !change.safetyCopy &&
    !sameEntry(asFile(change.base), fileOf(change));
}

/** Whether the path holds anything that a commit does not. */
export function isWork(change: Change): boolean {
  return isFileChanged(change) || change.staged !== undefined;
}

/** Every change of a snapshot, by its path from the top of the worktree. */
export function allChanges(snapshot: Snapshot): [GitPath, Change][] {
  return snapshot.repositories.flatMap(({ prefix, changes }) =>
    changes.map((change): [GitPath, Change] => [prefix + change.path, change])
  );
}

/** The repository at a prefix, if the snapshot has one there. */
export function partAt(snapshot: Snapshot, prefix: GitPath): RepositorySnapshot | undefined {
  return snapshot.repositories.find((part) => part.prefix === prefix);
}

/** The innermost repository that a path lies in. */
export function partHolding({ repositories }: Snapshot, path: GitPath): RepositorySnapshot {
  return repositories.findLast(({ prefix }) => path.startsWith(prefix))!;
}

/** The private files by path. */
export function privateFiles(snapshot: Snapshot): Map<GitPath, FileEntry> {
  return new Map(snapshot.private.map(({ path, file }) => [path, file]));
}

/** Where a path of a snapshot is on disk. */
export function locate(root: string, path: GitPath): string {
  return isAbsolutePath(path)
    ? displayPath(path)
    : `${root}/${displayPath(path)}`.replace(/\/$/, "");
}

/** The blobs that a repository's snapshot needs besides its commits. */
export function blobsOf({ changes, lfs }: RepositorySnapshot): Set<string> {
  const blobs = new Set(Object.values(lfs));
  for (const change of changes) {
    for (const entry of [fileOf(change), ...change.staged ?? []]) {
      if (asFile(entry)) blobs.add(entry!.oid);
    }
  }
  return blobs;
}

/** A repository with no commit, no files and nothing staged. */
export function emptyRepository(
  { prefix, format }: Pick<RepositorySnapshot, "prefix" | "format">,
): RepositorySnapshot {
  const nothing = { head: null, branch: null, changes: [], operation: {}, lfs: {} };
  return { prefix, git: false, format, ...nothing };
}

/** The state of an empty folder. */
export function emptySnapshot(): Snapshot {
  const top = emptyRepository({ prefix: "", format: "sha1" });
  return { repositories: [top], private: [], skipped: [], partial: false };
}

/** A snapshot's commits without its edits: what a worktree's first step is compared with. */
export function asCommitted(snapshot: Snapshot): Snapshot {
  return withParts(snapshot, (part) => ({ ...part, changes: [] }));
}

/** A snapshot with each of its repositories replaced. */
export function withParts(
  snapshot: Snapshot,
  replace: (part: RepositorySnapshot) => RepositorySnapshot,
): Snapshot {
  const [top, ...nested] = snapshot.repositories.map(replace);
  return { ...snapshot, repositories: [top!, ...nested] };
}
