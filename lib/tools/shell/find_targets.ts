// Follows a parsed line as a shell would, without running anything.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import type { Target } from "../event.ts";
import { splitArguments } from "./arguments.ts";
import { destroyerOf } from "./destroyers.ts";
import { expandValue, expandWord, type Scope } from "./expand_word.ts";
import { matchesOfFind } from "./find.ts";
import { leadsToFolder, overwritten, resolvePath, UNKNOWN } from "./paths.ts";
import type { Run } from "./run.ts";

/** The state of one shell. A subshell gets a copy. */
interface Shell extends Scope {
  /** Where it stays if the last `cd` fails. */
  fallback?: string | undefined;
  pushed: string[];
  /** Shared by all subshells. */
  line: { targets: Target[]; madeFolders: Set<string>; stepsLeft: number };
}

/** Nested loops multiply, and the tool is waiting. */
const MAX_STEPS = 100_000;

/** What a parsed line will destroy, each thing once. Every branch counts as taken. */
export function findTargets(script: SyntaxNode, start: Omit<Scope, "variables">): Target[] {
  const line = { targets: [], madeFolders: new Set<string>(), stepsLeft: MAX_STEPS };
  visit(script, { ...start, variables: new Map(), pushed: [], line });
  return [...new Map(line.targets.map((target) => [JSON.stringify(target), target])).values()];
}

function visit(node: SyntaxNode, shell: Shell): void {
  if (shell.line.stepsLeft-- <= 0) return;
  switch (node.type) {
    case "Command":
      return void visitCommand(node, shell);
    case "Pipeline": {
      let input: Run["input"];
      for (const command of node.commands) {
        const own = node.commands.length > 1 ? subshell(shell) : shell;
        if (command.type === "Command") input = visitCommand(command, own, input);
        else input = void visit(command, own);
      }
      return;
    }
    case "Statement":
      visit(node.command, node.background ? subshell(shell) : shell);
      shell.directory = shell.fallback ?? shell.directory;
      shell.fallback = undefined;
      return;
    case "Redirected":
      for (const redirect of node.redirects) visitRedirect(redirect, shell);
      return visit(node.command, shell);
    case "For":
      for (const value of node.wordlist?.flatMap((word) => expandWord(word, shell)) ?? [UNKNOWN]) {
        shell.variables.set(node.name.value, value);
        visit(node.body, shell);
      }
      return;
    default: {
      const isApart = /^(Subshell|CommandExpansion|ProcessSubstitution|Function)$/.test(node.type);
      const own = isApart ? subshell(shell) : shell;
      forEachChild(node, (child) => visit(child, own));
    }
  }
}

/** Notes a command's targets, and gives a way to tell its output, where that is plain. */
function visitCommand(command: Command, shell: Shell, piped?: Run["input"]): Run["input"] {
  // Substitutions run first.
  forEachChild(command, (child) => visit(child, shell));
  for (const redirect of command.redirects) visitRedirect(redirect, shell);
  const words = [...command.name ? [command.name] : [], ...command.args];
  const argv = words.flatMap((word) => word.type === "Word" ? expandWord(word, shell) : []);
  for (const item of command.name ? command.args : command.prefix) assign(item, shell);
  const own = subshell(shell);
  for (const item of command.name ? command.prefix : []) assign(item, own);
  const document = command.redirects.find((redirect) => redirect.type === "HereDoc");
  note(shell, targetsOf(argv, own, document ? () => document.body.text : piped));

  const [name = "", ...args] = argv;
  const { directory } = shell;
  if (/^(cd|pushd|popd|Set-Location)$/i.test(name)) changeFolder(name, args, shell);
  if (name === "mkdir") {
    for (const path of args) shell.line.madeFolders.add(resolvePath(directory, path));
  }
  if (name === "find") return () => matchesOfFind(args, directory).join("\n");
  if (name === "echo") return () => args.join(" ");
}

function targetsOf([program = "", ...args]: string[], shell: Shell, input: Run["input"]): Target[] {
  const known = destroyerOf(program);
  if (!known || shell.line.stepsLeft-- <= 0) return [];
  return known.destroys({
    name: known.name,
    args,
    directory: shell.directory,
    input,
    command: (argv, folder = ".") =>
      targetsOf(argv, { ...shell, directory: resolvePath(shell.directory, folder) }, input),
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
  if (empties) note(shell, overwritten(shell.directory, expandWord(target, shell)));
}

function assign(node: SyntaxNode, shell: Shell): void {
  if (node.type !== "Assignment") return;
  const { name, value, append } = node;
  shell.variables.set(name, value.type === "Word" && !append ? expandValue(value, shell) : UNKNOWN);
}

function changeFolder(name: string, args: string[], shell: Shell): void {
  const { directory, variables } = shell;
  const [given = variables.get("HOME") ?? shell.environment("HOME")] =
    splitArguments(args).operands;
  const path = name === "popd"
    ? shell.pushed.pop()
    : given === "-"
    ? variables.get("OLDPWD")
    : given;
  if (name === "pushd") shell.pushed.push(directory);
  variables.set("OLDPWD", directory);
  shell.directory = resolvePath(directory, path ?? UNKNOWN);
  const isSure = shell.directory === UNKNOWN || leadsToFolder(shell.directory) ||
    shell.line.madeFolders.has(shell.directory);
  if (!isSure) shell.fallback ??= directory;
}

function subshell(shell: Shell): Shell {
  const { variables, pushed } = shell;
  return { ...shell, variables: new Map(variables), pushed: [...pushed], fallback: undefined };
}

function note({ line }: Shell, targets: Target[]): void {
  for (const target of targets) line.targets.push(target);
}
