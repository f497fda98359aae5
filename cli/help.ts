import { columns, commandHelp, wrap } from "./command_help.ts";
import { loadCommands } from "./commands.ts";
import { loadSections } from "./sections.ts";

const LONG_NAMES =
  "`status` is short for `auto-handoff status`, and `save` to `prune` for `checkpoint save` and so on.";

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
    group ? undefined : wrap(LONG_NAMES).join("\n"),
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
