import { startTopic } from "../../lib/frameworks/flowdeck/topics.ts";
import { tildePath } from "../../lib/system/home.ts";
import { defineCommand } from "../command.ts";
import { runnable } from "../output.ts";
import { checkpointReport } from "../views/flowdeck.ts";

export default defineCommand({
  summary: "Start a topic with a plan to fill in",
  arguments: "TITLE...",
  details:
    "Makes the workspace if there is none. An existing topic of that title becomes the active one again.",
  flags: {},
  example: `"Gift cards"`,
  async run({ args, directory }) {
    const result = await startTopic(args.join(" "), { directory });
    return checkpointReport(result, [
      `The topic is ${result.checkpoint.topic}. Its plan is ${tildePath(result.planPath)}`,
      runnable("Write the steps there, tick them as you go, and run `specweave fd-checkpoint`."),
    ]);
  },
});
