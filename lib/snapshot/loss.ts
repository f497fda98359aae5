import type { GitPath } from "../git/git_path.ts";
import type { Stash } from "../git/stashes.ts";
import type { FileEntry } from "./snapshot.ts";
import type { Cause } from "./step.ts";

/** A file whose content existed only here, and is gone. */
export interface LostFile {
  kind: "file";
  /** From the top of the worktree, or absolute. */
  path: GitPath;
  how: "deleted" | "reverted" | "overwritten";
  isPrivate: boolean;
  lost: FileEntry;
  /** HEAD's version at the time, if it had one. */
  base?: FileEntry | undefined;
  /** What the step left in its place. */
  left?: FileEntry | undefined;
  /** The uncommitted lines that went; 0 for a binary file. */
  lines: number;
  /** No loss by itself, such as an empty file in a deleted folder. */
  isTrivial?: boolean | undefined;
}

/** One piece of work that is gone. `prefix` says of which repository. */
export type LostWork =
  | LostFile
  | { kind: "commits"; prefix: GitPath; branch: string | null; tip: string; count: number }
  | { kind: "stash"; prefix: GitPath } & Stash
  /** Its `.git` is gone or damaged, with or without its files. */
  | { kind: "repository"; prefix: GitPath; count: number };

/** A step after which work was gone. */
export interface Loss {
  /** Names it among the worktree's losses. */
  key: number;
  /** The orders of the steps before and after it. */
  before: number;
  after: number;
  at: string;
  cause: Cause;
  work: LostWork[];
}

/** Tells one piece of a loss from the others. */
export function keyOf(work: LostWork): string {
  switch (work.kind) {
    case "file":
      return work.path;
    case "commits":
      return `\0${work.prefix}\0${work.branch}`;
    case "stash":
      return `\0${work.oid}`;
    case "repository":
      return `\0${work.prefix}`;
  }
}
