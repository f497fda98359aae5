// A step is one event in a worktree's history. It points to the checkpoint that was current then.
import type { GitPath } from "../git/git_path.ts";
import type { Stash } from "../git/stashes.ts";
import type { Skip } from "./snapshot.ts";

/** When a hook fired. `turn` is a turn that finished, and `limit` one that failed for any cause. */
export type Moment =
  | "session-start"
  | "prompt"
  | "before-call"
  | "after-call"
  | "interrupt"
  | "subagent-end"
  | "turn"
  | "limit"
  | "session-end";

/** Why a save was made. `safety` precedes one of our own changes, and `applied` follows it. */
export type Trigger = Moment | "manual" | "handoff" | "safety" | "applied";

/** A tool call, redacted. */
export interface CallRecord {
  /** The same before and after the call. */
  id: string;
  /** `write` replaces a whole file, and `edit` changes parts of files. */
  kind: "shell" | "write" | "edit" | "other";
  /** The shell line, the paths of an edit, or the tool's name. */
  text: string;
  /** Its targets in this worktree and outside any other, if they were recorded before it ran. */
  targets?: GitPath[] | undefined;
}

/** What is known of a step before its save. Its texts are redacted. */
export interface StepEvent {
  trigger: Trigger;
  /** When it happened; a worker may save a little later. */
  at: string;
  /** A tool's session, or `manual`, `safety` or `handoff`. */
  session: string;
  tool?: string | undefined;
  subagent?: string | undefined;
  /** A worker made the save, so nobody waited for it. */
  byWorker?: boolean | undefined;
  /** The prompt, or the note of a manual save. */
  request?: string | undefined;
  call?: CallRecord | undefined;
  /** What the call was about to destroy that could not be saved. */
  missed?: Skip[] | undefined;
  /** Other worktrees that the call was about to change. */
  elsewhere?: string[] | undefined;
  /** The blob with the words of its document. */
  notes?: string | undefined;
  /** From those notes, for a receipt. */
  incrementId?: string | undefined;
  /** The blob that says how to reverse what followed a safety save. */
  reversal?: string | undefined;
  /** What the change that followed a safety save was for. */
  purpose?: Purpose | undefined;
}

/** One of our own changes to a checkout. */
export type Purpose =
  | { command: "restore"; id: string }
  | { command: "pickup" }
  /** Each loss by the order of its step, and the keys of what was brought back. */
  | { command: "recover"; losses: Record<string, string[]> }
  /** The orders of the steps that were taken back. */
  | { command: "undo"; steps: number[] };

/** A step as it is stored. The fields from `turn` on are added when it is reviewed. */
export interface Step extends StepEvent {
  /** Grows with every step of a worktree, even when the clock jumps back. */
  order: number;
  /** The checkpoint's id. */
  id: string;
  /** The blob that holds the snapshot. */
  snapshot: string;
  branch: string | null;
  head: string | null;
  /** Paths with uncommitted changes, staged or not. */
  files: number;
  unpushed: number;
  /** The first few of the snapshot's. */
  skipped?: Skip[] | undefined;
  /** Private files and folders that this save no longer looked at. */
  released?: GitPath[] | undefined;
  /** When reading the worktree began, and how many milliseconds the whole save took. */
  readAt: number;
  took: number;
  /** The bytes that the save added to the store. */
  stored: number;
  /** The save ran out of time, and holds only part of the files, or only the call's targets. */
  late?: "partly saved" | "targets only" | undefined;
  /** Those targets. The next save holds them too, so that the two can be compared. */
  targets?: GitPath[] | undefined;

  /** The order of the first step of its turn. */
  turn?: number | undefined;
  /** The lines that the whole snapshot adds and removes. */
  lines?: [added: number, removed: number] | undefined;
  change?: StepChange | undefined;
}

/** Who made a change: a turn of a tool's session, or else the user. */
export interface Cause {
  /** `specweave` stands for a restore, recover, undo or pickup. */
  by: "agent" | "user" | "specweave";
  tool?: string | undefined;
  session?: string | undefined;
  turn?: number | undefined;
  /** What the turn was asked to do. */
  request?: string | undefined;
  call?: CallRecord | undefined;
  /** The files that the calls can have changed, where somebody else changed more in the same step. */
  only?: GitPath[] | undefined;
}

/** How a step's checkpoint differs from the one before. */
export interface StepChange extends Cause {
  files: number;
  added: number;
  removed: number;
  /** The first few. */
  paths: GitPath[];
  /** HEAD or its branch changed. */
  moved?: boolean | undefined;
  /** What was lost, in a few words. */
  lost?: string | undefined;
}

/** What a restore does to one repository's HEAD, branches and stashes. */
export interface HeadMove {
  head: string | null;
  branch: string | null;
  branches: { name: string; from: string | null; to: string | null }[];
  stashes?: (Stash & { action: "add" | "drop" })[] | undefined;
}

/** What the change that followed a safety save set out to do, so that it can be reversed. */
export interface Reversal {
  /** Every file that it wrote, deleted or took out of the index. */
  touched: GitPath[];
  /** Those that did not exist before. */
  created: GitPath[];
  /** By the repository's prefix. */
  moves: Record<GitPath, HeadMove & { created: boolean; offDisk?: GitPath[] }>;
  /** The private files that it wrote or deleted. */
  private?: GitPath[];
}

/** The part of a conversation that we keep: redacted, and short enough for one page. */
export interface SessionNotes {
  tool?: string | undefined;
  transcript?: string | undefined;
  /** The opening request, then the latest ones. */
  requests: string[];
  reply?: string | undefined;
  todos: string[];
  moreTodos: number;
}

/** What a step's document says besides its snapshot. */
export interface Notes {
  conversation?: SessionNotes | undefined;
  /** Where the session works, if not at the top of the worktree. */
  directory?: string | undefined;
  /** Sections that go before the conversation, and those that the frameworks add after the files. */
  opening?: string[] | undefined;
  context?: string[] | undefined;
  incrementId?: string | undefined;
  /** The whole document of a checkpoint from store format 1. */
  document?: string | undefined;
}

/** Whether the tool waits for the save at this trigger. */
export function isWaitedFor(trigger: Trigger): boolean {
  return ["prompt", "before-call", "subagent-end", "session-end"].includes(trigger);
}
