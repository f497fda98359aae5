import { turnOff } from "../../lib/install/wiring/turn_off.ts";
import { defineCommand } from "../command.ts";
import { errorLines } from "../output.ts";

export default defineCommand({
  summary: "Remove the hooks and put the settings back",
  details: "What you have changed in the settings since stays. So do the checkpoints.",
  flags: {},
  example: "",
  async run() {
    const problems = await turnOff();
    return {
      json: { enabled: false, problems },
      lines: ["Automatic checkpoints are off. The saved ones stay."],
      messages: problems.flatMap(errorLines),
      exitCode: problems.length > 0 ? 1 : 0,
    };
  },
});
