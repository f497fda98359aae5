import project from "../deno.json" with { type: "json" };
import { usageError } from "./command.ts";
import { COMMANDS, SHORT_NAMES } from "./commands.ts";
import { overview } from "./help.ts";
import { print, tell } from "./output.ts";
import { fail, runCommand } from "./run_command.ts";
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
