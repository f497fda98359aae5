import { type Command, flagsOf } from "./command.ts";
import { loadCommands } from "./commands.ts";
import { loadSections } from "./sections.ts";

const WIDTH = 80;
const LONG_NAMES =
  "`status` is short for `auto-handoff status`, and `save` to `prune` for `checkpoint save` and so on.";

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
    command.details && wrap(command.details, WIDTH).join("\n"),
    `Options:\n${columns(flags)}`,
    `Example:\n  ${`${call} ${command.example}`.trim()}`,
  ].filter(Boolean).join("\n\n");
}

/** The list of all commands, or of one group's. */
export async function overview(group?: string): Promise<string> {
  const sections = group
    ? [{ heading: "Commands", commands: await loadCommands(group) }]
    : await loadSections();
  const all = sections.flatMap(({ commands }) => commands);
  const [name, { example }] = all.find(([name]) => name === "checkpoint list") ?? all[0]!;
  const indent = Math.max(...all.map(([name]) => name.length)) + 4;
  return [
    group ? undefined : "Keeps work safe while AI coding tools edit it, and moves it between them.",
    `Usage: specweave ${group ? `${group} ` : ""}COMMAND [OPTIONS]`,
    ...sections.map(({ heading, commands }) =>
      `${heading}:\n${columns(commands.map(([name, { summary }]) => [name, summary]), indent)}`
    ),
    group ? undefined : wrap(LONG_NAMES, WIDTH).join("\n"),
    `Every command takes --help${group ? "" : "; specweave --version prints the version"}.`,
    `Example:\n  ${`specweave ${name} ${example}`.trim()}`,
  ].filter(Boolean).join("\n\n");
}

/** The text of docs/commands.md. */
export async function commandReference(): Promise<string> {
  const sections = (await loadSections()).flatMap(({ heading, commands }) => [
    `## ${heading}\n`,
    ...commands.map(([name, command]) =>
      `### ${name}\n\n\`\`\`text\n${commandHelp(`specweave ${name}`, command)}\n\`\`\`\n`
    ),
  ]);
  return `# Commands

<!-- Made from the commands' own help by \`deno task docs\`. -->

Results go to stdout and messages to stderr. The exit code is 0 for done, 1 for failed or refused and
2 for wrong usage; [\`task\` has four more](tasks.md#exit-codes), and the hook always exits 0. Nothing
prompts without a terminal. Colour and progress appear only on a terminal, and never with \`NO_COLOR\`.

${LONG_NAMES}

${sections.join("\n")}`;
}

function columns(
  rows: [string, string][],
  indent = Math.max(...rows.map(([left]) => left.length)) + 4,
): string {
  return rows.map(([left, right]) =>
    `  ${left}`.padEnd(indent) + wrap(right, WIDTH - indent).join(`\n${" ".repeat(indent)}`)
  ).join("\n");
}

function wrap(text: string, width: number): string[] {
  return text.replace(/\s+/g, " ").match(
    new RegExp(`\\S(.{0,${width - 2}}\\S)?(?= |$)|\\S+`, "g"),
  ) ?? [];
}
