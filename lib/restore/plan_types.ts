import type { Capture } from "../capture/capture.ts";
import type { GitPath } from "../git/git_path.ts";
import type { Repository } from "../git/repository.ts";
import type { PathState, Sides } from "../snapshot/path_state.ts";
import type { FileEntry, Skip } from "../snapshot/snapshot.ts";
import type { HeadMove, Reversal } from "../snapshot/step.ts";
import type { ObjectSources, RepositoryPair } from "./repository_pair.ts";

/** Files that only ever grow, such as a task ledger. A restore adds to one and never rewinds it. */
export interface GrowingFiles {
  includes(path: GitPath): boolean;
  /** The bytes to append so that `present` has all that `incoming` has. All are one to a character. */
  missing(present: string, incoming: string): string;
}

/** How to plan. */
export interface PlanOptions extends ObjectSources {
  captured: Capture;
  growing: GrowingFiles;
  /** The checkpoint's id, for messages and the name of a spare branch. */
  id: string;
  /** Where the target is a safety save, what was done after it. */
  reversal?: Reversal | undefined;
  /** Where HEAD stays, restore every file and not only the changed ones. */
  all?: boolean | undefined;
  /** Only these files and folders; HEAD then never moves. */
  paths?: GitPath[] | undefined;
  /** Where HEAD goes, by prefix, as far as the caller has decided that. */
  moves?: ReadonlyMap<GitPath, HeadMove> | undefined;
  /** Which of the files that are there may be replaced or deleted; all unless given. */
  mayReplace?: ((path: GitPath) => boolean) | undefined;
  /** The private files to write, or without content to delete. */
  privateFiles?: ReadonlyMap<GitPath, FileEntry | undefined> | undefined;
  /** Leave every `.git` as it is. */
  filesOnly?: boolean | undefined;
  /** The repository of which a worktree that has to be made anew is a linked one. */
  linkTo?: Repository | undefined;
}

/** Both sides of a path that is to be restored. The path is from the top of the worktree. */
export interface Candidate extends Sides {
  path: GitPath;
  pair: RepositoryPair;
}

/** A file to write, or without `to` to delete. */
export interface FileEdit {
  path: GitPath;
  from: FileEntry | undefined;
  to: FileEntry | undefined;
}

/** The same, in one of the worktree's repositories. */
export interface FileStep extends FileEdit {
  pair: RepositoryPair;
}

/** What happens to the files that git sees. */
export interface FilePlan {
  steps: Map<GitPath, FileStep>;
  /** Bytes to add to growing files. */
  appends: Map<GitPath, string>;
  /** Saved files that cannot be put back. */
  blocked: Skip[];
  /** Files that the checkpoint lacks and that stay all the same. */
  spared: Skip[];
}

/** What happens inside one repository's `.git`. */
export interface RepositoryPlan extends RepositoryPair {
  action: "update" | "create" | "remove" | "files only";
  linkTo: Repository | undefined;
  move: HeadMove;
  /** HEAD ends on the saved commit and everything is restored. */
  exact: boolean;
  /** The paths whose index entries or marks change, relative to the repository. */
  index: Map<GitPath, PathState>;
  /** Those that a sparse checkout leaves off the disk. */
  sparse: Set<GitPath>;
  /** The differing paths that are off the disk now, for a reversal to take off again. */
  offDisk: GitPath[];
}

/** Everything that a restore, recover, undo or pickup will do. Making it changes nothing. */
export interface Plan extends FilePlan {
  /** The present state that it starts from. */
  captured: Capture;
  repositories: RepositoryPlan[];
  privateSteps: Map<GitPath, FileEdit>;
}
