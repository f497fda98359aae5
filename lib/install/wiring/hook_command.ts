// Codex's approval belongs to this text. Changing it makes every user approve again.
import { IS_WINDOWS } from "../../system/home.ts";
import { programPath } from "../../store/program.ts";
import { powerShellQuote } from "../../system/shell.ts";
import type { HookSpec } from "../../tools/tool.ts";

/** The program in a POSIX shell; the same on every machine that shares the dotfiles. */
export const POSIX_PROGRAM = `"$HOME/.specweave/bin/specweave"`;

const OURS = [
  /^specweave usage-guard( --limit-hit)?$/,
  /^(trap "" TERM; )?"\$HOME\/\.specweave\/bin\/specweave" usage-guard( --limit-hit)? 2>\/dev\/null \|\| true$/,
  /^if \(Test-Path -LiteralPath '.*\/specweave\.\w+'\) \{ & '.*' usage-guard( --limit-hit)? \}; exit 0$/,
];

/** The shell line for a hook. It is silent and succeeds where the program is absent. */
export function hookCommand(
  { failure, outliveTerm }: Pick<HookSpec, "failure" | "outliveTerm">,
  windowsProgram: string | undefined = IS_WINDOWS ? programPath() : undefined,
): string {
  const args = `usage-guard${failure ? " --limit-hit" : ""}`;
  if (windowsProgram === undefined) {
    return `${outliveTerm ? `trap "" TERM; ` : ""}${POSIX_PROGRAM} ${args} 2>/dev/null || true`;
  }
  const program = powerShellQuote(windowsProgram.replaceAll("\\", "/"));
  return `if (Test-Path -LiteralPath ${program}) { & ${program} ${args} }; exit 0`;
}

/** What SpecWeave 3.0 wrote for the same hook. */
export function bareCommand({ failure }: HookSpec): string {
  return `specweave usage-guard${failure ? " --limit-hit" : ""}`;
}

/** Whether a command is one of ours or SpecWeave's, and nothing more. */
export function isOurCommand(command: unknown): command is string {
  return typeof command === "string" && OURS.some((pattern) => pattern.test(command));
}
