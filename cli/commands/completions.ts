import { defineCommand, usageError } from "../command.ts";
import { loadCommands, SHORT_NAMES } from "../commands.ts";
import { COMPLETIONS } from "../completions.ts";
import { print } from "../output.ts";

export default defineCommand({
  summary: "Print a completion script for bash, zsh or fish",
  arguments: "[SHELL]",
  details: "The script completes commands, options and this worktree's checkpoint ids.",
  flags: {
    ids: { value: "START", help: "For the scripts: print the newest ids that start like this" },
  },
  example: "fish > ~/.config/fish/completions/specweave.fish",
  textOnly: true,
  async run({ flags: { ids }, args: [shell], directory }) {
    if (ids !== undefined) {
      return print(await (await import("../offered_ids.ts")).offeredIds(directory, ids));
    }
    if (shell === undefined || !Object.hasOwn(COMPLETIONS, shell)) {
      throw usageError(
        shell ? `There are no completions for "${shell}"` : "completions needs SHELL",
        "Choose bash, zsh or fish",
      );
    }
    const commands = new Map(await loadCommands());
    for (const [short, long] of Object.entries(SHORT_NAMES)) {
      commands.set(short, commands.get(long)!);
    }
    print([COMPLETIONS[shell]!([...commands])]);
  },
});
