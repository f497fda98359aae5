import { currentAgent } from "../../lib/tools/agent.ts";
import { isTaken } from "../../lib/frameworks/specweave/fold.ts";
import { actOnTask, openBoard } from "../../lib/frameworks/specweave/task_actions.ts";
import { defineCommand, usageError } from "../command.ts";

export default defineCommand({
  summary: "Give a task back",
  arguments: "[TASK] [INCREMENT]",
  flags: {
    "all-mine": { help: "Release all that you have claimed or blocked; name no task then" },
    "note": { value: "TEXT", help: "A note for the ledger" },
  },
  example: "T-01",
  async run({ flags: { "all-mine": allMine, note }, args, directory }) {
    const [id, increment] = allMine ? [undefined, ...args] : args;
    if (allMine ? args.length > 1 : id === undefined) {
      throw usageError(
        "task release needs either a task or --all-mine",
        "See `specweave task release --help`",
      );
    }
    const board = openBoard(directory, increment);
    const agent = currentAgent();
    const ids = id
      ? [id]
      : board.tasks.filter(isTaken).filter(({ by, worktree }) => by === agent.id && !worktree).map((
        { id },
      ) => id);
    const released = [];
    for (const id of ids) {
      released.push((await actOnTask(board, { event: "release", id, agent, note })).id);
    }
    return {
      json: { released },
      lines: [released.length > 0 ? `Released ${released.join(", ")}.` : "You hold no task."],
    };
  },
});
