import { currentAgent } from "../../lib/tools/agent.ts";
import type { Task } from "../../lib/frameworks/specweave/board.ts";
import { actOnTask, openBoard } from "../../lib/frameworks/specweave/task_actions.ts";
import { type Command, defineCommand, type Report, usageError } from "../command.ts";

/** A task's state after a change. */
export function taskReport(task: Task): Report {
  return {
    json: task,
    lines: [`${task.id} ${task.title}: ${task.status}${task.by ? ` by ${task.by}` : ""}`],
  };
}

/** `task block` and `task skip` differ only in their event. */
export function commandWithReason(
  event: "block" | "skip",
  help: Pick<Command, "summary" | "example">,
): Command {
  return defineCommand({
    ...help,
    arguments: "TASK [INCREMENT]",
    flags: {
      reason: { value: "TEXT", help: "Why; required" },
      note: { value: "TEXT", help: "The same as --reason" },
    },
    async run({ flags, args: [id, increment], directory }) {
      const note = (flags.reason ?? flags.note)?.trim();
      if (!note) throw usageError(`task ${event} needs a reason`, `Add --reason "why"`);
      const board = openBoard(directory, increment);
      return taskReport(await actOnTask(board, { event, id: id!, agent: currentAgent(), note }));
    },
  });
}
