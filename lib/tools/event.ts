// What a hook's payload says, in terms that no longer depend on the tool.

import type { Moment } from "../snapshot/step.ts";

export type { Moment };

/** Something that a call will destroy. Paths are absolute, and need not exist. */
export type Target =
  /** A file, or a folder with all that is in it. */
  | { kind: "path"; path: string }
  /** What `git clean` lists when run in `directory` with `--dry-run` and these arguments. */
  | { kind: "git-clean"; directory: string; args: string[] }
  /** The uncommitted work, branches or stashes of the worktree that holds this folder. */
  | { kind: "worktree"; directory: string }
  /** What no local save can hold, such as a server's database, in a few words. */
  | { kind: "out-of-reach"; what: string };

/** What a forced push or a deleted remote branch puts out of reach. */
export const REMOTE_COMMITS = "commits on a git remote";

/** A tool call that may write. */
export interface Call {
  /** The same before and after the call, where the tool gives one. */
  id: string | undefined;
  /** `write` replaces a whole file, and `edit` changes parts of files. */
  kind: "shell" | "write" | "edit" | "other";
  /** The shell line, the paths of an edit, or the tool's name. Not yet redacted. */
  text: string;
  /** Works out what it will destroy. It may list folders, and never runs anything. */
  targets(): Target[];
}

/** A hook's payload. */
export interface HookEvent {
  /** The adapter's name; `undefined` if none knows the payload. */
  tool: string | undefined;
  moment: Moment;
  sessionId: string;
  /** Where the session, or its call, works now. */
  directory: string;
  /** Where the session started, if the tool says. */
  startDirectory?: string | undefined;
  /** Names the subagent that the event comes from. */
  subagent?: string | undefined;
  /** What was submitted, at a `prompt`. Not yet redacted. */
  prompt?: string | undefined;
  /** At `before-call` and `after-call`. */
  call?: Call | undefined;
}
