import { type Command, defineCommand, usageError } from "../command.ts";
import { COMPLETIONS } from "../completions.ts";
import { print } from "../output.ts";

/** The command is one of those that it completes, so it is handed their list and does not import it. */
export function completionsCommand(loadAll: () => Promise<[string, Command][]>): Command {
  return defineCommand({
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
      print([COMPLETIONS[shell]!(await loadAll())]);
    },
  });
}
