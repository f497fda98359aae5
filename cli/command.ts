import { Failure } from "../lib/system/failure.ts";
import type { Line } from "./output.ts";

/** One option. With `value` it takes one, which the help calls by that name. */
export interface Flag {
  help: string;
  value?: string;
  short?: string;
  multiple?: boolean;
}

type Values<Flags> = {
  [Name in keyof Flags]?: Flags[Name] extends { value: string }
    ? Flags[Name] extends { multiple: true } ? string[] : string
    : boolean;
};

/** A parsed command line. */
export interface Input<Flags> {
  flags: Values<Flags> & { json?: boolean };
  args: string[];
  /** What follows `--`, for a command that takes paths. */
  paths: string[];
  directory: string;
  /** The user has just chosen this in the browser, and is not to be given another list. */
  isChosen?: boolean;
}

/** A command's result, in both its forms. */
export interface Report {
  json: unknown;
  lines: Line[];
  /** For stderr, after the result. */
  messages?: Line[];
  exitCode?: number;
  /** On a terminal the lines go through the pager. */
  isLong?: boolean | undefined;
}

/** All there is to a command. The help, the completions and the reference are made from it. */
export interface Command<Flags = Record<string, Flag>> {
  summary: string;
  /** Such as `ID [ID]` or `[ID] [-- PATH...]`; it also sets how many are accepted. */
  arguments?: string;
  details?: string;
  flags: Flags;
  /** What follows the command's name in the example. */
  example: string;
  /** Its output has only one form, so there is no `--json`. */
  textOnly?: boolean;
  run(input: Input<Flags>): Report | void | Promise<Report | void>;
}

/** Gives a command's `run` the types of its flags. */
export function defineCommand<const Flags extends Record<string, Flag>>(
  command: Command<Flags>,
): Command {
  return command as unknown as Command;
}

/** A command's own flags, then those that all have. */
export function flagsOf({ flags, textOnly }: Command): Record<string, Flag> {
  return {
    ...flags,
    ...!textOnly && { json: { help: "Print the result as JSON" } },
    help: { help: "Show this help", short: "h" },
  };
}

/** A mistake on the command line. */
export function usageError(message: string, hint: string): Failure {
  return new Failure(message, { hint, exitCode: 2 });
}
