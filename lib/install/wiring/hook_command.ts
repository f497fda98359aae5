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
  /^(& \{ trap \{ exit 0 \}; )?if \(Test-Path -LiteralPath '.*\/specweave\.\w+'\) \{ & '.*' usage-guard( --limit-hit)? \}; exit 0( \} 2>&1 \| Out-Null)?$/,
];

/** The shell line for a hook. It is silent and succeeds where the program is absent. */
export function hookCommand(
  { moment, outliveTerm }: Partial<HookSpec>,
  windowsProgram: string | undefined = IS_WINDOWS ? programPath() : undefined,
): string {
  const args = `usage-guard${moment === "limit" ? " --limit-hit" : ""}`;
  if (windowsProgram === undefined) {
    return `${outliveTerm ? `trap "" TERM; ` : ""}${POSIX_PROGRAM} ${args} 2>/dev/null || true`;
  }
  const program = powerShellQuote(windowsProgram.replaceAll("\\", "/"));
  // Nothing is piped in, so the program inherits stdin and PowerShell never re-encodes it. There is
  // no `$null`, because Grok refuses a line that names an unset variable.
  const call = `if (Test-Path -LiteralPath ${program}) { & ${program} ${args} }; exit 0`;
  return `& { trap { exit 0 }; ${call} } 2>&1 | Out-Null`;
}

/** What SpecWeave 3.0 wrote for the same hook. */
export function bareCommand({ moment }: HookSpec): string {
  return `specweave usage-guard${moment === "limit" ? " --limit-hit" : ""}`;
}

/** Whether a command is one of ours or SpecWeave's, and nothing more. */
export function isOurCommand(command: unknown): command is string {
  return typeof command === "string" && OURS.some((pattern) => pattern.test(command));
}
