import { defineCommand } from "../command.ts";
import { runHook } from "../hook.ts";

export default defineCommand({
  summary: "The hook that the coding tools run",
  details:
    "Reads the tool's JSON from stdin and starts a save if one is due. It prints nothing and exits 0, whatever it is given.",
  flags: { "limit-hit": { help: "The turn failed: save now, whatever the throttle says" } },
  example: "< payload.json",
  textOnly: true,
  run: ({ flags }) => runHook({ limitHit: flags["limit-hit"] ?? false }),
});
