// The script that starts the bundle. For a save it narrows Deno's permissions from the start, which
// spares the sandbox its thread: that would take as long as the rest of the save.
import { START_COMMAND, WANTS_WORKER } from "../auto/request.ts";
import { IS_WINDOWS } from "../system/home.ts";
import { RUN_ARGUMENTS } from "../system/self_command.ts";
import { shellQuote } from "../system/shell.ts";

/** Where a bundle's two files are. */
interface Bundle {
  deno: string;
  main: string;
}

/** The launchers by name. Claude Code's Git Bash needs the shell script on Windows too. */
export function launchers(bundle: Bundle): Record<string, string> {
  return {
    "specweave": shellScript(bundle),
    ...IS_WINDOWS && { "specweave.cmd": batchFile(bundle) },
  };
}

function shellScript({ deno, main }: Bundle): string {
  const line = (words: readonly string[]) => words.map(shellQuote).join(" ");
  const whole = line([deno, ...RUN_ARGUMENTS, main]);
  const others = RUN_ARGUMENTS.filter((flag) => flag !== "--allow-write" && flag !== "--allow-run");
  // The program gives up the right to start Deno before it reads a worktree.
  const confined = `${
    line([deno, ...others, `--allow-run=git,${deno}`])
  } "--allow-write=$HOME/.specweave" ${line([main])}`;
  // Deno splits these lists at commas, and Git Bash's idea of HOME is not Deno's.
  const saving = IS_WINDOWS || deno.includes(",") ? "" : `case "$HOME" in *,*) ;; /*)
  case "$1 $2" in "usage-guard "*|"save "*|"checkpoint save")
    ${confined} "$@"
    code=$?
    [ "$code" = ${WANTS_WORKER} ] || exit "$code"
    ${whole} ${START_COMMAND} </dev/null >/dev/null 2>&1 &
    exit 0
  esac
esac
`;
  return `#!/bin/sh\nexport DENO_NO_UPDATE_CHECK=1\n${saving}exec ${whole} "$@"\n`;
}

function batchFile({ deno, main }: Bundle): string {
  return `@setlocal\r\n@set DENO_NO_UPDATE_CHECK=1\r\n@"${deno}" ${
    RUN_ARGUMENTS.join(" ")
  } "${main}" %*\r\n`;
}
