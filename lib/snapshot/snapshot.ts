// A snapshot is how a worktree differs from its commits. docs/store.md describes the format.
import * as z from "zod";
import { displayPath, type GitPath } from "../git/git_path.ts";
import { asFile, sameEntry } from "../git/objects.ts";
import { sha256 } from "../system/sha256.ts";

export const Oid = z.string().check(z.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/));
const entry = { mode: z.string().check(z.regex(/^1(00644|00755|20000|60000)$/)), oid: Oid };

const StagedEntry = z.object({ ...entry, stage: z.optional(z.int()) });

const FileEntry = z.object({
  ...entry,
  /** Permission bits, where they are known. */
  permissions: z.optional(z.int()),
  /** The blob is git's form of the file, not its bytes: writing it needs the checkout's filters. */
  filtered: z.optional(z.boolean()),
});
export type FileEntry = z.infer<typeof FileEntry>;

const Change = z.object({
  path: z.string(),
  /** HEAD's entry, if it has one. */
  base: z.optional(z.object(entry)),
  /** The index's entries where they differ from HEAD: none for a removal, several in a conflict. */
  staged: z.optional(z.array(StagedEntry)),
  /** What is on disk: `null` for nothing, absent for what the index checks out, or an ignored file. */
  file: z.optional(z.nullable(FileEntry)),
  flag: z.optional(z.enum(["intent-to-add", "assume-unchanged", "skip-worktree"])),
  /** Git sees no change here; the file is held because it was about to be overwritten. */
  pinned: z.optional(z.boolean()),
});
export type Change = z.infer<typeof Change>;

const History = z.object({
  /** Names the refs that the rest was worked out from. */
  key: z.string(),
  /** HEAD, and the commits that a merge or rebase in progress needs. */
  tips: z.array(Oid),
  /** The commits that must come from the remote. */
  bases: z.array(Oid),
  /** The store's packs that hold everything between bases and tips. */
  packs: z.array(z.string().check(z.regex(/^[0-9a-f]+$/))),
  /** Saved commits whose parents a shallow clone did not have. */
  shallow: z.array(Oid),
  /** How many of HEAD's commits no remote branch has. */
  unpushed: z.int(),
  /** The newest of those, as a short id and a redacted subject. */
  newest: z.array(z.string()),
  /** The LFS objects that the saved commits point to, by their own SHA-256. */
  lfs: z.array(z.string()),
});
export type History = z.infer<typeof History>;

const RepositorySnapshot = z.object({
  /** Where it lies in the worktree: `""`, or a path ending in `/`. */
  prefix: z.string(),
  /** False for a folder without git. */
  git: z.boolean(),
  format: z.enum(["sha1", "sha256"]),
  head: z.nullable(Oid),
  branch: z.nullable(z.string()),
  /** The main remote's address, without credentials. */
  remote: z.optional(z.string()),
  history: z.optional(History),
  /** Paths are relative to the repository. */
  changes: z.array(Change),
  /** The files in `.git` that describe a merge or rebase in progress, as bytes. */
  operation: z.record(z.string(), z.string()),
  /** The blob that holds each LFS object of the saved commits and the index. */
  lfs: z.record(z.string(), Oid),
});
export type RepositorySnapshot = z.infer<typeof RepositorySnapshot>;

/** A file, or with a final `/` the new files of a folder; `""` is the whole worktree. */
export const Skip = z.object({ path: z.string(), reason: z.string() });
export type Skip = z.infer<typeof Skip>;

export const Snapshot = z.object({
  /** The worktree's own repository first, then those nested in it. */
  repositories: z.tuple([RepositorySnapshot], RepositorySnapshot),
  skipped: z.array(Skip),
  /** Of the untracked files, only those that the session edited were looked at. */
  partial: z.boolean(),
});
export type Snapshot = z.infer<typeof Snapshot>;

/** Skipped paths as people read them; the whole worktree is `.`. */
export function displaySkips(skips: Skip[]): Skip[] {
  return skips.map(({ path, reason }) => ({ path: displayPath(path) || ".", reason }));
}

/** Whether the file on disk differs from HEAD. */
export function isFileChanged({ base, file, pinned }: Change): boolean {
  return file !== undefined && !pinned && !sameEntry(asFile(base), file);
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

/** The blobs that a repository's snapshot needs besides its commits. */
export function blobsOf({ changes, lfs }: RepositorySnapshot): Set<string> {
  const entries = changes.flatMap(({ file, staged }) => [file, ...staged ?? []]);
  return new Set([...entries.flatMap((entry) => asFile(entry)?.oid ?? []), ...Object.values(lfs)]);
}

/** A hash that two snapshots share when their files, index and HEAD are the same. */
export function fingerprint({ repositories, skipped }: Snapshot): Promise<string> {
  const states = repositories.map(({ prefix, head, branch, changes, operation }) => [
    [prefix, head, branch, operation],
    changes.filter(({ pinned }) => !pinned).map(({ path, staged, file, flag }) => [
      [path, flag, staged?.map(({ mode, oid, stage }) => [mode, oid, stage])],
      file ? [file.mode, file.oid, file.permissions] : String(file),
    ]),
  ]);
  return sha256(JSON.stringify([states, skipped.map(({ path }) => path)]));
}

/** A repository with no commit, no files and nothing staged. */
export function emptyRepository(
  { prefix, format }: Pick<RepositorySnapshot, "prefix" | "format">,
): RepositorySnapshot {
  const nothing = { head: null, branch: null, changes: [], operation: {}, lfs: {} };
  return { prefix, git: false, format, ...nothing };
}
