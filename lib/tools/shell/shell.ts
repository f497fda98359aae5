import type { Target } from "../event.ts";
import type { Scope } from "./expand_word.ts";

/** The state of one shell, as far as a line's text tells it. */
export interface Shell extends Omit<Scope, "directory"> {
  /** The folders that it may be in, the likeliest first. */
  folders: string[];
  /** Those that it may be in if the last command failed. None if that was a `cd` that cannot. */
  failedIn?: string[] | undefined;
  pushed: string[];
  /** Shared by all subshells. */
  line: { targets: Target[]; madeFolders: Set<string>; stepsLeft: number };
}

/** A copy of a shell, whose changes do not reach it. */
export function subshell(shell: Shell, folders = shell.folders): Shell {
  const [variables, pushed] = [new Map(shell.variables), [...shell.pushed]];
  return { ...shell, folders, failedIn: undefined, variables, pushed };
}

/** What words mean to a shell in one of its folders. */
export function scopeOf(shell: Shell, directory = shell.folders[0]!): Scope {
  return { directory, variables: shell.variables, environment: shell.environment };
}
