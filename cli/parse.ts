import { type Command, type Flag, flagsOf, type Input, usageError } from "./command.ts";
import { suggest } from "./suggest.ts";
import { tokenise } from "./tokenise.ts";

/** Parses what follows a command's name. Anything wrong is a usage error, unless help is asked for. */
export async function parseInput(
  args: string[],
  { call, command }: { call: string; command: Command },
): Promise<Omit<Input<Record<string, Flag>>, "directory">> {
  const flags = flagsOf(command);
  const { values, tokens } = await tokenise(args, flags);
  const [positional = "", takesPaths] = (command.arguments ?? "").split("[-- ");
  const divide = takesPaths ? tokens.findIndex(({ kind }) => kind === "option-terminator") : -1;
  const words = (from: typeof tokens) =>
    from.flatMap((token) => token.kind === "positional" ? token.value : []);
  const input = {
    flags: values as Input<Record<string, Flag>>["flags"],
    args: words(divide === -1 ? tokens : tokens.slice(0, divide)),
    paths: divide === -1 ? [] : words(tokens.slice(divide)),
  };
  if (values.help) return input;

  const name = call.replace(/^specweave /, "");
  const seeHelp = `See \`${call} --help\``;
  for (const token of tokens.filter((token) => token.kind === "option")) {
    const { rawName, value, inlineValue } = token;
    const flag = Object.hasOwn(flags, token.name) ? flags[token.name] : undefined;
    const guess = flag ? undefined : await suggest(token.name, Object.keys(flags));
    if (!flag) {
      throw usageError(
        `${name} has no option ${rawName}`,
        guess ? `Did you mean --${guess}?` : seeHelp,
      );
    }
    const isNextFlag = !inlineValue && /^--[a-z-]+$/.test(value ?? "");
    if (flag.value && (value === undefined || isNextFlag)) {
      throw usageError(`${rawName} needs a value: ${flag.value}`, seeHelp);
    }
    if (!flag.value && value !== undefined) throw usageError(`${rawName} takes no value`, seeHelp);
  }
  const names = positional.match(/\S+/g) ?? [];
  const lacking = names.filter((one) => !one.startsWith("["))[input.args.length];
  if (lacking) throw usageError(`${name} needs ${lacking.replace("...", "")}`, seeHelp);
  const extra = positional.includes("...") ? undefined : input.args[names.length];
  if (extra !== undefined) {
    throw usageError(
      `${name} does not expect "${extra}"`,
      takesPaths
        ? `Put ${takesPaths.startsWith("PATH") ? "paths" : "such arguments"} after \`--\``
        : seeHelp,
    );
  }
  if (divide !== -1 && input.paths.length === 0) throw usageError("No path follows `--`", seeHelp);
  return input;
}
