// Follows a parsed line as a shell would, without running anything.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import type { Target } from "../event.ts";
import { destroyerOf } from "./destroyers.ts";
import { expandValue, expandWord, type Scope } from "./expand_word.ts";
import { changeFolder, eitherOf, endStatement, followAndOr } from "./folders.ts";
import { outputOf } from "./output.ts";
import { overwritten, resolvePath, UNKNOWN } from "./paths.ts";
import type { Run } from "./run.ts";
import { scopeOf, type Shell, subshell } from "./shell.ts";

/** Nested loops multiply, and the tool is waiting. */
const MAX_STEPS = 100_000;

/** What a parsed line will destroy, each thing once. Every branch counts as taken. */
export function findTargets(script: SyntaxNode, start: Omit<Scope, "variables">): Target[] {
  const { directory, environment } = start;
  const line = { targets: [], madeFolders: new Set<string>(), stepsLeft: MAX_STEPS };
  visit(script, { folders: [directory], environment, variables: new Map(), pushed: [], line });
  return [...new Map(line.targets.map((target) => [JSON.stringify(target), target])).values()];
}

function visit(node: SyntaxNode, shell: Shell): void {
  if (shell.line.stepsLeft-- <= 0) return;
  switch (node.type) {
    case "Command":
      return visitInEachFolder(node, shell);
    case "Pipeline":
      if (node.commands.length === 1) return visit(node.commands[0]!, shell);
      for (const folder of shell.folders) {
        let input: Run["input"];
        for (const command of node.commands) {
          const own = subshell(shell, [folder]);
          if (command.type === "Command") input = visitCommand(command, own, input);
          else input = void visit(command, own);
        }
      }
      return;
    case "AndOr":
      return followAndOr(node, { shell, visit });
    case "Statement":
      visit(node.command, node.background ? subshell(shell) : shell);
      return endStatement(shell);
    case "If":
      visit(node.clause, shell);
      return visitBranches([node.then, ...node.elif, node.else], shell);
    case "Case":
      visit(node.word, shell);
      return visitBranches([...node.items, undefined], shell);
    case "Redirected":
      for (const redirect of node.redirects) visitRedirect(redirect, shell);
      return visit(node.command, shell);
    case "For": {
      const values = shell.folders.flatMap((folder) =>
        node.wordlist?.flatMap((word) => expandWord(word, scopeOf(shell, folder))) ?? [UNKNOWN]
      );
      for (const value of new Set(values)) {
        shell.variables.set(node.name.value, value);
        visit(node.body, shell);
      }
      return;
    }
    default: {
      const isApart = /^(Subshell|CommandExpansion|ProcessSubstitution|Function)$/.test(node.type);
      const own = isApart ? subshell(shell) : shell;
      forEachChild(node, (child) => visit(child, own));
    }
  }
}

/** Only one of them runs, so each starts where the shell is now. `undefined` does nothing. */
function visitBranches(branches: (SyntaxNode | undefined)[], shell: Shell): void {
  const start = shell.folders;
  shell.folders = eitherOf(branches.map((branch) => {
    shell.folders = start;
    if (branch) visit(branch, shell);
    return shell.folders;
  }));
}

/** The variables and the stack of folders go on from the likeliest folder. */
function visitInEachFolder(command: Command, shell: Shell): void {
  const shells = [shell, ...shell.folders.slice(1).map((folder) => subshell(shell, [folder]))];
  shell.folders = shell.folders.slice(0, 1);
  for (const one of shells) visitCommand(command, one);
  shell.failedIn = eitherOf(shells.map(({ failedIn, folders }) => failedIn ?? folders));
  shell.folders = eitherOf(shells.map(({ folders }) => folders));
}

/** Notes a command's targets in a shell with one folder, and gives a way to tell its output. */
function visitCommand(command: Command, shell: Shell, piped?: Run["input"]): Run["input"] {
  // Substitutions run first.
  forEachChild(command, (child) => visit(child, shell));
  for (const redirect of command.redirects) visitRedirect(redirect, shell);
  const scope = scopeOf(shell);
  const words = [...command.name ? [command.name] : [], ...command.args];
  const argv = words.flatMap((word) => word.type === "Word" ? expandWord(word, scope) : []);
  for (const item of command.name ? command.args : command.prefix) assign(item, scope);
  const own = subshell(shell);
  for (const item of command.name ? command.prefix : []) assign(item, scopeOf(own));
  const document = command.redirects.find((redirect) => redirect.type === "HereDoc");
  note(shell, targetsOf(argv, own, document ? () => document.body.text : piped));

  const [name = "", ...args] = argv;
  if (/^(cd|pushd|popd|Set-Location)$/i.test(name)) changeFolder(argv, shell);
  if (name === "mkdir") {
    for (const path of args) shell.line.madeFolders.add(resolvePath(scope.directory, path));
  }
  return outputOf(argv, scope.directory);
}

function targetsOf([program = "", ...args]: string[], shell: Shell, input: Run["input"]): Target[] {
  const known = destroyerOf(program);
  if (!known || shell.line.stepsLeft-- <= 0) return [];
  const { directory } = scopeOf(shell);
  return known.destroys({
    name: known.name,
    args,
    directory,
    input,
    variable: (name) => shell.variables.get(name) ?? shell.environment(name),
    command(argv, folder = ".") {
      const inner = subshell(shell, [resolvePath(directory, folder)]);
      const at = argv.findIndex((word) => !/^\w+=/.test(word));
      if (at < 0) return [];
      for (const [name, value] of argv.slice(0, at).map((word) => word.split(/=(.*)/s))) {
        inner.variables.set(name!, value!);
      }
      return targetsOf(argv.slice(at), inner, input);
    },
    script(text, parameters = []) {
      // A share of the steps, or a line that evaluates itself would never end.
      const share = Math.floor(shell.line.stepsLeft / 4);
      const inner = { ...subshell(shell), line: { ...shell.line, targets: [], stepsLeft: share } };
      parameters.forEach((value, at) => inner.variables.set(String(at), value));
      visit(parse(text), inner);
      shell.line.stepsLeft -= share - inner.line.stepsLeft;
      return inner.line.targets;
    },
  });
}

function visitRedirect(redirect: Redirection, shell: Shell): void {
  if (redirect.type !== "Redirect" || !redirect.target) return;
  const { operator, target } = redirect;
  const empties = /^(>|>\||&>|<>)$/.test(operator) ||
    (operator === ">&" && !/^(\d+|-)$/.test(target.value));
  for (const folder of empties ? shell.folders : []) {
    note(shell, overwritten(folder, expandWord(target, scopeOf(shell, folder))));
  }
}

function assign(node: SyntaxNode, scope: Scope): void {
  if (node.type !== "Assignment") return;
  const { name, value, append } = node;
  scope.variables.set(name, value.type === "Word" && !append ? expandValue(value, scope) : UNKNOWN);
}

function note({ line }: Shell, targets: Target[]): void {
  for (const target of targets) line.targets.push(target);
}
