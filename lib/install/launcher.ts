// The script that starts the bundle. For a save it narrows Deno's permissions from the start, which
// spares the sandbox its thread: that would take as long as the rest of the save.
import { relative } from "node:path";
import { WANTS_WORKER, WORKER_COMMAND } from "../auto/request.ts";
import { canonical, exists } from "../system/files.ts";
import { IS_WINDOWS, statePath } from "../system/home.ts";
import { BRINGING_BACK, entryPoint, RUN_ARGUMENTS } from "../system/self_command.ts";
import { shellQuote } from "../system/shell.ts";

/** Where a bundle's two files are. */
interface Bundle {
  deno: string;
  main: string;
}

/** Where bash is on macOS and most Linux systems, and on NixOS. */
const BASH = ["/bin/bash", "/run/current-system/sw/bin/bash"];

/** The launchers by name. Claude Code's Git Bash needs the shell script on Windows too. */
export function launchers(bundle: Bundle): Record<string, string> {
  return {
    "specweave": shellScript(bundle),
    ...IS_WINDOWS && { "specweave.cmd": batchFile(bundle) },
  };
}

function shellScript(bundle: Bundle): string {
  const run = (entry: string) => `exec ${line([bundle.deno, ...RUN_ARGUMENTS, entry])} "$@"`;
  return `#!/bin/sh
export DENO_NO_UPDATE_CHECK=1
${savingPart(bundle)}case "$1" in ${BRINGING_BACK.join("|")})
  ${run(entryPoint("main_bring_back", bundle.main))}
esac
${run(bundle.main)}
`;
}

/** The lines that run a save confined, and start any worker that it asks for. Empty where that cannot be done. */
function savingPart({ deno, main }: Bundle): string {
  // The program gives up the right to start Deno before it reads a worktree. It knows Deno by its
  // real path, which differs where the home folder is a link.
  const real = canonical(deno);
  const bash = BASH.find(exists);
  // Deno splits its lists at commas, and Git Bash's idea of HOME is not Deno's.
  if (!bash || IS_WINDOWS || real.includes(",")) return "";
  const others = RUN_ARGUMENTS.filter((flag) => flag !== "--allow-write" && flag !== "--allow-run");
  const confined = line([deno, ...others, `--allow-run=git,${real}`]);
  // macOS has no `setsid`, and dash no job control without a terminal. `-p` keeps bash from reading
  // the user's files and options.
  const detach = `${bash} -pc 'set -m; cd /; "$@" &' -`;
  const worker = line([deno, ...RUN_ARGUMENTS, entryPoint("main_worker", main), WORKER_COMMAND]);
  return `confined() {
  ${confined} "--allow-write=$HOME/.specweave" "$@"
  code=$?
  [ "$code" = ${WANTS_WORKER.soon} ] || [ "$code" = ${WANTS_WORKER.beforeExit} ] || exit "$code"
  ${detach} ${worker} </dev/null >/dev/null 2>&1 &
  [ "$code" = ${WANTS_WORKER.soon} ] || wait
  exit 0
}
case "$HOME" in *,*) ;; /*)
  case "$1 $2" in
    "usage-guard "*) confined ${shellQuote(main)} "$@" ;;
    "save "*|"checkpoint save") confined ${shellQuote(entryPoint("main_save_command", main))} "$@"
  esac
esac
`;
}

function line(words: readonly string[]): string {
  return words.map(shellQuote).join(" ");
}

/** It holds no absolute path: `cmd.exe` would misread a user name that is not ASCII, or has a `%`. */
function batchFile({ deno, main }: Bundle): string {
  const near = (path: string) => `"%~dp0${relative(statePath("bin"), path)}"`;
  const line = [near(deno), ...RUN_ARGUMENTS, near(main)].join(" ");
  return `@setlocal\r\n@set DENO_NO_UPDATE_CHECK=1\r\n@${line} %*\r\n`;
}
