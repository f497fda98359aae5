import { Failure, messageOf } from "../lib/system/failure.ts";
import type { Command } from "./command.ts";
import { commandHelp } from "./command_help.ts";
import { errorLines, print, printJson, tell } from "./output.ts";
import { parseInput } from "./parse.ts";

/** Runs one command, prints its result or its error, and gives the exit code. */
export async function runCommand(
  args: string[],
  { call, command }: { call: string; command: Command },
): Promise<number> {
  try {
    const input = await parseInput(args, { call, command });
    const report = input.flags.help
      ? print([commandHelp(call, command)])
      : await command.run({ ...input, directory: Deno.cwd() });
    if (!report) return 0;
    if (input.flags.json) printJson(report.json);
    else if (report.isLong && Deno.stdout.isTerminal()) {
      await using pager = await (await import("./pager.ts")).Pager.open();
      await pager.print(report.lines);
    } else print(report.lines);
    tell(...report.messages ?? []);
    return report.exitCode ?? 0;
  } catch (error) {
    return fail(error, call);
  }
}

/** Prints an error, and gives its exit code. */
export function fail(error: unknown, call: string): number {
  const failure = error instanceof Failure
    ? error
    : new Failure(`Cannot finish ${call}: ${messageOf(error)}`);
  const hint = failure.hint ?? `Remove the cause, then run \`${call}\` again`;
  tell(...failure.bare ? [failure.message] : errorLines({ message: failure.message, hint }));
  return failure.exitCode;
}
