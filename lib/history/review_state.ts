import type { GitPath } from "../git/git_path.ts";
import type { Loss } from "../snapshot/loss.ts";
import type { Step } from "../snapshot/step.ts";
import type { Author } from "./losses/judge_file.ts";
import type { Sessions } from "./turns.ts";

/** Enough of a step to compare the next one with it. */
export type Baseline = Pick<Step, "order" | "id" | "snapshot" | "reversal" | "purpose">;

/** What a review remembers of a loss; the loss itself is stored apart. */
export interface LossRecord {
  key: number;
  /** How many pieces it has, and the first few of its files. */
  size: number;
  paths: GitPath[];
  /** The pieces that are back, each with the safety save whose reversal would take it away again. */
  closed: Record<string, string>;
}

/** A branch that only the remote still has, and the last step that saved its commits. */
export interface PushedBranch {
  prefix: GitPath;
  tip: string;
  step: Baseline;
  /** Of the remote branches, when they were last seen to have it. */
  stamp?: string | undefined;
}

/** Stands for all pieces of a loss. */
export const EVERYTHING = "\0";

/** What the review of one step leaves for the next. */
export interface ReviewState {
  /** The order of the last step that was reviewed. */
  through: number;
  /** The last step that saved the whole worktree, and those since that saved only targets. */
  baseline: Baseline | undefined;
  unfinished: Baseline[];
  sessions: Sessions;
  /** For each path with uncommitted or private content: whose work it is, and its lines against HEAD. */
  files: [path: GitPath, author: Author, added: number, removed: number][];
  /** The newest, oldest first. */
  losses: LossRecord[];
  /** Newest first. */
  pushed?: PushedBranch[] | undefined;
}

/** A review, with whatever it found that is not on disk. */
export interface Review {
  state: ReviewState;
  /** Fields for steps by their order, and losses by their key. */
  added: Map<number, Partial<Step>>;
  losses: Map<number, Loss>;
}

/** The state before the first step, or just after the given one. */
export function newReview(start: Step | undefined): ReviewState {
  return {
    through: start?.order ?? 0,
    baseline: start,
    unfinished: [],
    sessions: {},
    files: [],
    losses: [],
  };
}

/** Whether some of a loss is not known to be back. */
export function isOpen({ closed, size }: LossRecord): boolean {
  return !(EVERYTHING in closed) && Object.keys(closed).length < size;
}
