import { parse } from "unbash";
import type { Target } from "../event.ts";
import { findTargets } from "./find_targets.ts";
import { fromPowerShell } from "./powershell.ts";
import { isReadOnly } from "./read_only.ts";

/** What a shell line will do, as far as its text tells. */
export interface ShellLine {
  /** True only where it provably writes nothing. */
  isReadOnly: boolean;
  /** What it will destroy. It may list folders, and never runs anything. */
  targets(): Target[];
}

/** Options of {@linkcode parseLine}. */
export interface ShellLineOptions {
  /** Where the line starts. */
  directory: string;
  isPowerShell?: boolean | undefined;
  /** Looks up a variable that the line does not set; this process's own unless given. */
  environment?: (name: string) => string | undefined;
}

/** Parses a line once. One that cannot be parsed may write, and has the targets that could be read. */
export function parseLine(line: string, options: ShellLineOptions): ShellLine {
  const { directory, isPowerShell, environment = (name) => Deno.env.get(name) } = options;
  const script = parse(isPowerShell ? fromPowerShell(line) : line);
  return {
    isReadOnly: isReadOnly(script),
    targets: () => findTargets(script, { directory, environment }),
  };
}
