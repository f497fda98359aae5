import { describeProgress } from "../../lib/frameworks/specweave/describe.ts";
import { openBoard } from "../../lib/frameworks/specweave/task_actions.ts";
import { count, oneLine } from "../../lib/system/text.ts";
import { defineCommand } from "../command.ts";
import { table, warningLine } from "../output.ts";

export default defineCommand({
  summary: "List an increment's tasks and who holds them",
  arguments: "[INCREMENT]",
  flags: {},
  example: "0002",
  run({ args: [increment], directory }) {
    const board = openBoard(directory, increment);
    const { title, tasksFile, tasks, criteria, malformedLines, ignoredEvents, pendingHandoff } =
      board;
    return {
      json: {
        increment: board.increment.id,
        title,
        tasksFile,
        tasks,
        criteria,
        malformedLines,
        ignoredEvents,
        pendingHandoff,
      },
      lines: [
        describeProgress(board),
        ...table(
          tasks.map((
            { id, status, by = "", title },
          ) => [id, status, oneLine(by, 24), oneLine(title)]),
        ),
      ],
      messages: [
        ...board.warnings.map(warningLine),
        malformedLines > 0 &&
        warningLine(`passed over ${count(malformedLines, "malformed line")} in ledger.jsonl`),
      ],
    };
  },
});
