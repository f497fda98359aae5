import { defineCommand, usageError } from "../command.ts";
import { loadCommands } from "../commands.ts";
import { COMPLETIONS } from "../completions.ts";
import { print } from "../output.ts";

export default defineCommand({
  summary: "Print a completion script for bash, zsh or fish",
  arguments: "SHELL",
  flags: {},
  example: "fish > ~/.config/fish/completions/specweave.fish",
  textOnly: true,
  async run({ args: [shell] }) {
    if (!Object.hasOwn(COMPLETIONS, shell!)) {
      throw usageError(`There are no completions for "${shell}"`, "Choose bash, zsh or fish");
    }
    print([COMPLETIONS[shell!]!(await loadCommands())]);
  },
});
