import { currentAgent } from "../../lib/tools/agent.ts";
import { finishTask } from "../../lib/frameworks/specweave/finish_task.ts";
import { openBoard } from "../../lib/frameworks/specweave/task_actions.ts";
import { defineCommand } from "../command.ts";
import { withProgress } from "../terminal.ts";
import { taskReport } from "../views/tasks.ts";

export default defineCommand({
  summary: "Finish a task, with evidence",
  arguments: "TASK [INCREMENT]",
  details:
    "With neither --evidence nor --run it runs the task's own Test. The output goes to the increment's reports folder.",
  flags: {
    evidence: { value: "TEXT", help: "What shows that it works" },
    run: { value: "COMMAND", help: "A command that must succeed" },
    force: { help: "Pass over dependencies and shared files" },
  },
  example: `T-01 --run "npm test"`,
  async run({ flags, args: [id, increment], directory }) {
    const board = openBoard(directory, increment);
    const finish = () => finishTask(board, { ...flags, id: id!, agent: currentAgent(), directory });
    return taskReport(await withProgress("Testing", finish));
  },
});
