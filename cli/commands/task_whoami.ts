import { currentAgent } from "../../lib/tools/agent.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  summary: "Show the name under which you claim tasks",
  flags: {},
  example: "",
  run() {
    const { id, tool, host, session = null } = currentAgent();
    return { json: { agent: id, tool, host, session }, lines: [id] };
  },
});
