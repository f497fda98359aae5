import { type Command, flagsOf } from "./command.ts";

const WIDTH = 80;

/** The help of a command that is started with `call`. */
export function commandHelp(call: string, command: Command): string {
  const flags = Object.entries(flagsOf(command)).map((
    [flag, { short, value, multiple, help }],
  ): [string, string] => [
    `${short ? `-${short}, ` : "    "}--${flag}${value ? ` ${value}` : ""}`,
    help + (multiple ? "; can be repeated" : ""),
  ]);
  return [
    command.summary,
    `Usage: ${[call, "[OPTIONS]", command.arguments].filter(Boolean).join(" ")}`,
    command.details && wrap(command.details).join("\n"),
    `Options:\n${columns(flags)}`,
    `Example:\n  ${`${call} ${command.example}`.trim()}`,
  ].filter(Boolean).join("\n\n");
}

/** Names with their wrapped texts beside them. */
export function columns(
  rows: [string, string][],
  indent = Math.max(...rows.map(([left]) => left.length)) + 4,
): string {
  return rows.map(([left, right]) =>
    `  ${left}`.padEnd(indent) + wrap(right, WIDTH - indent).join(`\n${" ".repeat(indent)}`)
  ).join("\n");
}

/** A text as lines of at most so many characters. */
export function wrap(text: string, width = WIDTH): string[] {
  return text.replace(/\s+/g, " ").match(
    new RegExp(`\\S(.{0,${width - 2}}\\S)?(?= |$)|\\S+`, "g"),
  ) ?? [];
}
