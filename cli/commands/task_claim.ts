import { currentAgent } from "../../lib/tools/agent.ts";
import { actOnTask, openBoard } from "../../lib/frameworks/specweave/task_actions.ts";
import { defineCommand } from "../command.ts";
import { taskReport } from "../views/tasks.ts";

export default defineCommand({
  summary: "Take a task, or renew your claim",
  arguments: "TASK [INCREMENT]",
  flags: {
    force: {
      help: "Pass over dependencies and shared files; another agent's live claim still wins",
    },
    note: { value: "TEXT", help: "A note for the ledger" },
  },
  example: "T-01",
  async run({ flags: { force, note }, args: [id, increment], directory }) {
    const board = openBoard(directory, increment);
    return taskReport(
      await actOnTask(board, { event: "claim", id: id!, agent: currentAgent(), force, note }),
    );
  },
});
