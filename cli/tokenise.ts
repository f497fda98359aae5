import type { Flag } from "./command.ts";

/** One piece of a command line. */
export type Token =
  | { kind: "positional"; value: string }
  | { kind: "option-terminator" }
  | { kind: "option"; name: string; rawName: string; value?: string; inlineValue?: boolean };

/** Splits a command line into its pieces and its options' values, and refuses nothing. */
export async function tokenise(
  args: string[],
  flags: Record<string, Flag>,
): Promise<{ values: Record<string, unknown>; tokens: Token[] }> {
  // Loading `node:util` takes half as long as Deno's start, and most lines have nothing to parse.
  const switches = Object.keys(flags).filter((name) => !flags[name]!.value);
  const given = switches.filter((name) => args.includes(`--${name}`));
  const words = args.filter((arg) => !given.some((name) => arg === `--${name}`));
  if (!words.some((word) => word.startsWith("-"))) {
    return {
      values: Object.fromEntries(given.map((name) => [name, true])),
      tokens: words.map((value) => ({ kind: "positional", value })),
    };
  }
  const options = Object.fromEntries(
    Object.entries(flags).map(([flag, { value, short, multiple = false }]) => [
      flag,
      { type: value ? "string" as const : "boolean" as const, multiple, ...short && { short } },
    ]),
  );
  const { parseArgs } = await import("node:util");
  // Not strict: that would refuse a text that starts with a dash, and word the errors itself.
  return parseArgs({ args, options, strict: false, tokens: true });
}
