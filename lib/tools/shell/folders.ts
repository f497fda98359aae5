// Where a shell may be. A `cd` can fail or be passed over, so there can be several answers.
import type { AndOr, SyntaxNode } from "unbash";
import { splitArguments } from "./arguments.ts";
import { leadsToFolder, resolvePath, UNKNOWN } from "./paths.ts";
import type { Shell } from "./shell.ts";

/** Every command is looked at once for each. */
const MOST_FOLDERS = 8;

/** The folders of several ways through a line. */
export function eitherOf(ways: string[][]): string[] {
  return [...new Set(ways.flat())].slice(0, MOST_FOLDERS);
}

/** Follows `cd`, `pushd` or `popd` in a shell with one folder. */
export function changeFolder([name, ...args]: string[], shell: Shell): void {
  const { folders: [directory = UNKNOWN], variables } = shell;
  const [given = variables.get("HOME") ?? shell.environment("HOME")] =
    splitArguments(args).operands;
  const named = given === "-" ? variables.get("OLDPWD") : given;
  const path = name === "popd" ? shell.pushed.pop() : named;
  if (name === "pushd") shell.pushed.push(directory);
  variables.set("OLDPWD", directory);
  const folder = resolvePath(directory, path ?? UNKNOWN);
  shell.folders = [folder];
  shell.failedIn = isThere(folder, shell) ? [] : [directory];
}

/** Visits each command of `a && b || c` in the folders that the ones before it lead to. */
export function followAndOr(
  { commands, operators }: AndOr,
  { shell, visit }: { shell: Shell; visit(node: SyntaxNode, shell: Shell): void },
): void {
  const start = shell.folders;
  let [passed, failed]: [string[], string[]] = [start, []];
  for (const [at, command] of commands.entries()) {
    const isOr = operators[at - 1] === "||";
    const from = isOr ? failed : passed;
    shell.folders = from.length > 0 ? from : start;
    shell.failedIn = undefined;
    visit(command, shell);
    // What follows a `cd` that cannot fail has its targets named, but moves the shell nowhere.
    if (from.length === 0) continue;
    passed = eitherOf([isOr ? passed : [], shell.folders]);
    failed = eitherOf([isOr ? [] : failed, shell.failedIn ?? shell.folders]);
  }
  shell.folders = passed;
  shell.failedIn = failed;
}

/** The next statement runs however this one ended, though not in a folder that is not there. */
export function endStatement(shell: Shell): void {
  const all = [...new Set([...shell.folders, ...shell.failedIn ?? []])];
  const present = all.length > 1 ? all.filter((folder) => isThere(folder, shell)) : all;
  shell.folders = eitherOf([present.length > 0 ? present : all]);
  shell.failedIn = undefined;
}

function isThere(folder: string, { line }: Shell): boolean {
  return folder === UNKNOWN || line.madeFolders.has(folder) || leadsToFolder(folder);
}
