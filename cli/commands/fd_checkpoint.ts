import { fdCheckpoint } from "../../lib/frameworks/flowdeck/checkpoint.ts";
import { tildePath } from "../../lib/system/home.ts";
import { count } from "../../lib/system/text.ts";
import { defineCommand, usageError } from "../command.ts";
import { checkpointReport } from "../views/flowdeck.ts";

export default defineCommand({
  summary: "Save FlowDeck's planning state",
  details: "Brings STATE.md up to date with the plan and merges the result into checkpoint.json.",
  flags: {
    command: { value: "fd-X", help: "The command in flight; the recorded one stays unless given" },
    stage: { value: "STAGE", help: "Its stage, such as wave-2, complete or failed" },
    file: { value: "PATH", multiple: true, help: "A planning file that was written" },
  },
  example: "--command fd-execute --stage wave-2",
  async run({ flags, directory }) {
    const command = flags.command?.trim().toLowerCase().replace(/^\//, "");
    if (command !== undefined && !/^fd-[a-z0-9-]+$/.test(command)) {
      throw usageError(
        `--command cannot be "${flags.command}"`,
        "Name a FlowDeck command, such as fd-execute",
      );
    }
    const result = await fdCheckpoint({
      directory,
      command,
      stage: flags.stage?.trim() || undefined,
      files: flags.file,
    });
    const { topic, current_command, current_stage } = result.checkpoint;
    return checkpointReport(result, [
      `Saved ${tildePath(result.path)}`,
      `Topic ${topic ?? "(none)"}: ${
        count(result.steps.length, "step")
      } done; ${current_command}, ${current_stage}`,
    ]);
  },
});
