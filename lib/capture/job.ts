import type { GitPath } from "../git/git_path.ts";
import type { SavedCommits } from "../snapshot/snapshot.ts";
import type { Limits } from "../store/limits.ts";
import type { Transaction } from "../store/transaction.ts";
import type { Budget } from "./budget.ts";
import type { FileReader } from "./file_reader.ts";
import type { CaptureCache } from "./save_cache.ts";

/** How to capture a worktree. */
export interface CaptureOptions {
  transaction: Transaction;
  limits: Limits;
  /** From the last save, provided that the pool still holds all that it names. */
  cache?: CaptureCache | undefined;
  /** Where a copy of a repository's index may stay for the next save. */
  indexPath?: ((prefix: GitPath) => Promise<string>) | undefined;
  /** Commits that the repository's other worktrees have saved. */
  sharedCommits?: (() => Promise<SavedCommits[]>) | undefined;
  /** Nobody asked for this save, so a large or personal folder is not taken whole. */
  automatic?: boolean | undefined;
  /** The files to take where a folder is not taken whole, besides those of the last save. */
  edited?: readonly GitPath[] | (() => Promise<GitPath[]>) | undefined;
  /** Files and folders that a call may destroy. They are saved even where git does not see them. */
  targets?: readonly GitPath[] | undefined;
  /** Files and folders to hold as private copies even where git does see them. */
  copied?: readonly GitPath[] | undefined;
  /** Lets git run the repository's filters to tell what changed. Never for a hook. */
  runFilters?: boolean | undefined;
  /** The last save is whole, so it is enough to find that nothing has changed since. */
  mayRepeat?: boolean | undefined;
  /** `none` is for a snapshot that is only compared; `all` includes what the remote has. */
  commits?: "none" | "unpushed" | "all" | undefined;
  /** The `performance.now()` at which to stop reading files and list the rest as skipped. */
  deadline?: number | undefined;
  /** Git has failed to answer in time, so files are read without it. */
  mayGitHang?: boolean | undefined;
}

/** What all parts of one capture share. */
export interface Job extends CaptureOptions {
  /** Where the worktree's files are. */
  root: string;
  budget: Budget;
  files: FileReader;
  previous: CaptureCache;
  next: CaptureCache;
}
