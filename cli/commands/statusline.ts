import { defineCommand } from "../command.ts";
import { printStatusLine } from "../status_line.ts";

export default defineCommand({
  summary: "Print Claude Code's status line",
  details:
    "Reads Claude Code's JSON from stdin, and shows the folder, the model, the usage windows and the age of the last checkpoint.",
  flags: {
    wrap: {
      value: "COMMAND",
      help: "Print this command's line instead; it gets the same input and 5 seconds",
    },
  },
  example: "< input.json",
  textOnly: true,
  run: ({ flags }) => printStatusLine(flags.wrap),
});
