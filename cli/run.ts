import project from "../deno.json" with { type: "json" };
import { Failure, messageOf } from "../lib/system/failure.ts";
import { type Command, usageError } from "./command.ts";
import { COMMANDS, SHORT_NAMES } from "./commands.ts";
import { commandHelp, overview } from "./help.ts";
import { errorLines, print, printJson, tell } from "./output.ts";
import { parseInput } from "./parse.ts";
import { suggest } from "./suggest.ts";

/** Runs the program's command line, and gives the exit code. */
export async function run(typed: string[]): Promise<number> {
  const args = typed[0] === "help" ? [...typed.slice(1), "--help"] : typed;
  const name = [...Object.keys(SHORT_NAMES), ...Object.keys(COMMANDS)].find((name) =>
    name.split(" ").every((word, at) => word === args[at])
  );
  if (name === undefined) {
    return await answerWithoutCommand(args).catch((error) => fail(error, "specweave"));
  }
  const command = (await COMMANDS[SHORT_NAMES[name] ?? name]!()).default;
  return await runCommand(args.slice(name.split(" ").length), {
    call: `specweave ${name}`,
    command,
  });
}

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

function fail(error: unknown, call: string): number {
  const failure = error instanceof Failure
    ? error
    : new Failure(`Cannot finish ${call}: ${messageOf(error)}`);
  const hint = failure.hint ?? `Remove the cause, then run \`${call}\` again`;
  tell(...failure.bare ? [failure.message] : errorLines({ message: failure.message, hint }));
  return failure.exitCode;
}

async function answerWithoutCommand(args: string[]): Promise<number> {
  const names = Object.keys(COMMANDS);
  const group = names.some((name) => name.startsWith(`${args[0]} `)) ? args[0] : undefined;
  const word = args[group ? 1 : 0];
  if (word === undefined) {
    tell(await overview(group));
    return 2;
  }
  if (word === "--help" || word === "-h") print([await overview(group)]);
  else if (word === "--version" || word === "-V") print([project.version]);
  else {
    const typed = group ? `${group} ${word}` : word;
    const groups = names.map((name) => name.split(" ")[0]!);
    const guess = await suggest(
      typed,
      group
        ? names.filter((name) => name.startsWith(group))
        : [...Object.keys(SHORT_NAMES), ...groups, ...names, "--help", "--version"],
    );
    const hint = guess
      ? `Did you mean \`specweave ${guess}\`?`
      : `See \`specweave ${group ? `${group} ` : ""}--help\``;
    throw usageError(`There is no command "${typed}"`, hint);
  }
  return 0;
}
