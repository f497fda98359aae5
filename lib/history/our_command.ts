// Recognises the shell lines in which an agent runs one of our commands that change the checkout.
import type { CallRecord } from "../snapshot/step.ts";
import { isReader } from "../tools/shell/readers.ts";

const OUR_COMMAND =
  /\bspecweave(?:\.\w+)?["']?\s+(?:checkpoint\s+)?(undo|recover|restore|pickup)\b(?![^;&|]*--(?:dry-run|help))/;
const PROGRAM = /^(?:\w+=\S* )*(?:"[^"]*|'[^']*|\S*)\bspecweave(?:\.\w+)?["']? (?:checkpoint )?\w+/;
/** Flags, at most one id, and paths. A call's text has no line ends, so other words may be a command. */
const FLAGS = String.raw`(?: --(?:to|remote|ref|in) \S+| -y| --\w\S*)*`;
const ARGUMENTS = new RegExp(String.raw`^${FLAGS}(?: [^\s-]\S*)?${FLAGS}(?: -- .*)?$`);
const HARMLESS_REDIRECTION = / ?[\d&]?>(?:&\d| ?\/dev\/null| ?\$null)/g;
/** A redirection, a substitution, or the mark of a line that was cut short. */
const HIDES_MORE = /[>`(…]/;

/** The command of ours that changes the checkout, if a call runs one. */
export function ourCommandIn(call: CallRecord | undefined): string | undefined {
  return call?.kind === "shell" ? OUR_COMMAND.exec(call.text)?.[1] : undefined;
}

/** Whether a call runs such a command, and besides it only what writes nothing. In doubt it does not. */
export function runsOnlyOurs(call: CallRecord | undefined): boolean {
  if (!call || !ourCommandIn(call) || call.targets?.length) return false;
  const line = call.text.replace(HARMLESS_REDIRECTION, "");
  const commands = line.split(/[;&|]/).map((command) => command.trim()).filter(Boolean);
  return !HIDES_MORE.test(line) && commands.every(isOursOrReader);
}

function isOursOrReader(command: string): boolean {
  if (PROGRAM.test(command)) return ARGUMENTS.test(command.replace(PROGRAM, ""));
  const [name, ...args] = command.split(" ");
  return isReader(name!, { args, hasHiddenFlags: false });
}
