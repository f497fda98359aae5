import { currentAgent } from "../../lib/tools/agent.ts";
import { nextTask } from "../../lib/frameworks/specweave/board.ts";
import { describeNext } from "../../lib/frameworks/specweave/describe.ts";
import { openBoard } from "../../lib/frameworks/specweave/task_actions.ts";
import { defineCommand } from "../command.ts";
import { runnable, warningLine } from "../output.ts";

export default defineCommand({
  summary: "Show the first task that you can take",
  arguments: "[INCREMENT]",
  details:
    "That is the first open or stale one with no unfinished dependency and no file that another agent holds.",
  flags: {},
  example: "",
  run({ args: [increment], directory }) {
    const board = openBoard(directory, increment);
    const task = nextTask(board, currentAgent().id);
    return {
      json: task ?? null,
      lines: task
        ? [
          ...describeNext(task, board),
          runnable(`Take it with \`specweave task claim ${task.id}\``),
        ]
        : [`No task of ${board.increment.id} is free.`],
      messages: board.warnings.map(warningLine),
    };
  },
});
