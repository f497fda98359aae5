// What one save leaves for the next, so that it does only new work. Any of it may be missing.
import type { GitPath } from "../git/git_path.ts";
import type { Layout } from "../git/repository.ts";
import type { History, OtherRefs } from "../snapshot/snapshot.ts";

/** A file as it was last read. `isSettled` says whether an equal stamp proves equal content. */
export type CachedFile = [stamp: string, oid: string, readAt: number, isSettled: boolean];

/** A value that holds for as long as the stamp of its sources stays the same. */
export interface Stamped<T> {
  stamp: string | undefined;
  value: T;
}

/** What the index knows and `git status` does not tell. */
export interface IndexScan {
  submodules: GitPath[];
  /** Files whose edits git has been told to overlook. */
  hidden: [GitPath, "assume-unchanged" | "skip-worktree"][];
}

/** A repository's saved commits. Each key names the refs that its part was worked out from. */
export interface SavedRefs {
  /** The folders that hold loose refs. */
  folders: string[];
  tips: string[];
  branch: string | null;
  historyKey: string;
  history: History | undefined;
  othersKey: string;
  others: OtherRefs | undefined;
  /** Why some commits are not saved. */
  shortfalls: { history?: string | undefined; others?: string | undefined };
}

/** What is remembered of one repository. */
export interface RepositoryCache {
  layout?: Stamped<Layout>;
  /** Of the private copy of the index. */
  index?: Stamped<IndexScan>;
  refs?: Stamped<SavedRefs>;
  lfs?: Record<string, string>;
}

/** How to tell that a worktree with many changes is as it was. */
export interface SameWork {
  fingerprint: string;
  /** The changed paths that have no file. */
  absent: GitPath[];
  rest: string;
}

/** All that is remembered of a worktree. */
export interface CaptureCache {
  /** By path from the top of the worktree, or absolute. */
  files: Record<GitPath, CachedFile>;
  /** Which of those are private. */
  private: GitPath[];
  /** Stored blobs that belong to no file above, such as staged content. */
  blobs: string[];
  /** By prefix. */
  repositories: Record<GitPath, RepositoryCache>;
  /** Folders that had too many files to take, and when they were counted. */
  crowded: Record<GitPath, number>;
  /** The folder was not taken whole. */
  isPartial?: boolean;
  sameWork?: SameWork | undefined;
}

/** Counting a crowded folder at every save would cost more than the rest of it. */
const RECOUNT_AFTER = 10 * 60_000;

/** A cache that knows nothing. */
export function emptyCache(): CaptureCache {
  return { files: {}, private: [], blobs: [], repositories: {}, crowded: {} };
}

/** Whether a folder was found crowded lately. If so, the next save is told too. */
export function wasCrowded(
  folder: GitPath,
  { previous, next }: { previous: CaptureCache; next: CaptureCache },
): boolean {
  const counted = previous.crowded[folder] ?? 0;
  if (Math.abs(Date.now() - counted) > RECOUNT_AFTER) return false;
  next.crowded[folder] = counted;
  return true;
}
