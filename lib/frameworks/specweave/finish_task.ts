import { findWorktree } from "../../git/find_worktree.ts";
import { openRepository } from "../../git/repository.ts";
import { redact } from "../../secrets/redact.ts";
import { Failure } from "../../system/failure.ts";
import { tildePath } from "../../system/home.ts";
import { shellCommand } from "../../system/shell.ts";
import type { Board, Task } from "./board.ts";
import { actOnTask, findTask, TASK_EXIT, type TaskAction } from "./task_actions.ts";

/** A `Test` can be a sentence, such as "Check the page by hand". */
const LOOKS_LIKE_COMMAND =
  /^(?!(manual|manually|none|n\/a|see|check|verify|tbd)\b)([a-z./~][\w./+-]*|[A-Z_]+=\S*)(\s|$)/;
const MAX_REPORT_LENGTH = 2 ** 20;

/** Finishes a task with the given evidence, or else by running a test. It claims it first if need be. */
export async function finishTask(
  board: Board,
  options: Omit<TaskAction, "event"> & { run?: string | undefined; directory: string },
): Promise<Task> {
  const { agent, run, directory } = options;
  const task = findTask(board, options.id);
  const given = options.evidence?.trim();
  const command = run ??
    (!given && LOOKS_LIKE_COMMAND.test(task.test ?? "") ? task.test : undefined);
  if (!given && !command) {
    throw new Failure(`Cannot finish ${task.id}: it has no test to run`, {
      exitCode: 2,
      hint: `Add --evidence "what shows that it works", or --run "COMMAND"`,
    });
  }
  if (task.status !== "done" && task.by !== agent.id) {
    await actOnTask(board, { ...options, event: "claim", evidence: undefined, note: undefined });
  }
  const outcome = command && await runTest(command, { board, task });
  const head = (await openRepository(findWorktree(directory) ?? directory))?.head;
  const evidence = [given, outcome, head && `HEAD ${head.slice(0, 7)}`].filter(Boolean).join("\n");
  return await actOnTask(board, { ...options, event: "done", evidence });
}

async function runTest(
  command: string,
  { board, task }: { board: Board; task: Task },
): Promise<string> {
  const child = shellCommand(command, {
    cwd: board.project.root,
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  let output = "";
  await Promise.all([child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.pipeThrough(new TextDecoderStream())) {
      output = (output + text).slice(-MAX_REPORT_LENGTH);
    }
  }));
  const { code } = await child.status;
  const report = `${board.increment.folder}/reports/task-${task.id}.txt`;
  Deno.mkdirSync(`${board.increment.folder}/reports`, { recursive: true });
  // The report and the ledger are committed.
  const outcome = `${await redact(command, 1000)} → exit ${code}`;
  Deno.writeTextFileSync(report, `${outcome}\n\n${await redact(output, 2 * MAX_REPORT_LENGTH)}\n`);
  if (code === 0) return outcome;
  throw new Failure(`Cannot finish ${task.id}: ${outcome}`, {
    exitCode: TASK_EXIT.testFailed,
    hint: `Read the output in ${tildePath(report)}`,
  });
}
