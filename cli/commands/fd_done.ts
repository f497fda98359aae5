import { finishTopic } from "../../lib/frameworks/flowdeck/topics.ts";
import { defineCommand } from "../command.ts";
import { checkpointReport } from "../views/flowdeck.ts";

export default defineCommand({
  summary: "Close the active topic",
  flags: { force: { help: "Close it despite open steps or blockers" } },
  example: "",
  async run({ flags: { force = false }, directory }) {
    const result = await finishTopic({ directory, force });
    return checkpointReport(result, [`The topic ${result.checkpoint.topic} is done.`]);
  },
});
