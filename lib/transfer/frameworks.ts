// What the planning frameworks add to a transfer. Nothing in this folder knows their names.
import type { HandoffNotes } from "../document/handoff_document.ts";
import type { GitPath } from "../git/git_path.ts";
import type { Context } from "../history/worktree_history.ts";
import type { Step } from "../snapshot/step.ts";
import type { Agent } from "../tools/agent.ts";

/** A task that somebody holds. */
export interface Claim {
  /** The id of the increment that has the task. */
  increment: string;
  /** The task's id. */
  task: string;
  /** The holder, as `tool@host`. */
  by: string;
  /** Such as `claimed` or `blocked`. */
  status: string;
}

/** What became of a plan's files, by relative name. One that was here already is in neither list. */
export interface ReceivedPlan {
  /** They are new here. */
  written: string[];
  /** They differ here and stay as they are. The other version is beside each, as `NAME.incoming`. */
  kept: string[];
}

/** Who hands off, and with what words. */
export interface ReleaseOptions {
  agent: Agent;
  /** The worktree's newest step from a tool. */
  latestSession: Step | undefined;
  /** Leave the claims as they are. */
  keep: boolean;
  /** Already redacted. */
  notes?: HandoffNotes;
}

/** What a handoff does to a project's claims. Nothing is written until `record`. */
export interface Release {
  released: Claim[];
  left: Claim[];
  /** The increment that the handoff is about, where one is the clear choice. */
  incrementId: string | undefined;
  /** The document's sections on the project, as it will then stand. */
  sections: string[];
  /** The text that `record` will add to each file, by absolute path. */
  appends: Map<string, string>;
  record(): Promise<void>;
}

/** A `directory` is any folder of the worktree. A broken project or plan is a `Failure`. */
export interface Frameworks {
  planRelease(directory: string, options: ReleaseOptions): Promise<Release>;
  /** Gives a session's tasks to another tool, and returns their ids. */
  passClaims(
    directory: string,
    options: { from: { tool: string; sessionId: string }; to: string },
  ): Promise<string[]>;
  notePickup(
    directory: string,
    handoff: { commit: string; by: string; increment?: string | undefined },
  ): Promise<void>;
  /** Progress, claims and the next task. */
  projectLines(directory: string): string[];
  /** Where in its tree a framework's own handoff may have its document, likeliest first. */
  documentPaths(increment: string | undefined): string[];
  /** Files that a framework touches by itself whenever a task changes hands. */
  stamped: {
    includes(path: GitPath): boolean;
    /** Whether that is all the difference between two texts of one. */
    isOnlyStamp(before: string, after: string): boolean;
  };
  /** Planning files that lie outside the worktree, as text by relative name. */
  planFiles(directory: string): Map<string, string>;
  receivePlanFiles(directory: string, files: Map<string, string>): Promise<ReceivedPlan>;
}

/** What handoff, pickup and continue are given. */
export interface TransferContext extends Context {
  frameworks: Frameworks;
}
