import { proseLines } from "../../system/markdown_lines.ts";
import { readStrict } from "../../system/read_strict.ts";
import { foldLedger, isFinished, type TaskState } from "./fold.ts";
import type { LedgerEvent } from "./ledger.ts";
import { type Increment, isClosed, type Project } from "./project.ts";
import { readSharedLedger } from "./shared_ledger.ts";
import { parseCriteria, parseTasks, type TaskDefinition, taskKey } from "./tasks.ts";

/** A task and where it stands. */
export type Task = Omit<TaskDefinition, "stateInFile"> & TaskState;

/** An increment with its tasks, criteria and ledger worked out. */
export interface Board {
  project: Project;
  increment: Increment;
  title: string | undefined;
  tasksFile: "tasks.md" | "spec.md";
  tasks: Task[];
  criteria: { id: string; text: string; met: boolean }[];
  events: LedgerEvent[];
  malformedLines: number;
  ignoredEvents: number;
  pendingHandoff: boolean;
  warnings: string[];
}

/** Reads an increment as it stands at `now`, and as if the `pending` events had been added. */
export function loadBoard(
  increment: Increment,
  { project, now = Date.now(), pending = [] }: {
    project: Project;
    now?: number;
    pending?: LedgerEvent[] | undefined;
  },
): Board {
  const spec = readStrict(`${increment.folder}/spec.md`) ?? "";
  const separate = readStrict(`${increment.folder}/tasks.md`);
  const tasksFile = separate === undefined ? "spec.md" : "tasks.md";
  const { tasks: definitions, warnings } = parseTasks(separate ?? spec);
  const { events, malformed } = readSharedLedger(increment);
  events.push(...pending);
  const { states, ignored } = foldLedger(events, { lease: project.lease, now });
  const tasks = definitions.map(({ stateInFile: status, ...task }): Task => ({
    ...task,
    ...states.get(task.id) ?? (status === "open" ? { status } : { status, by: tasksFile }),
  }));
  const citing = Map.groupBy(
    tasks.flatMap((task) => task.criteria.map((id) => ({ id, task }))),
    ({ id }) => id,
  );
  const criteria = parseCriteria(spec).map(({ id, text, ticked }) => {
    const work = citing.get(id)?.map(({ task }) => task) ?? [];
    return {
      id,
      text,
      met: ticked || (work.every(isFinished) && work.some(({ status }) => status === "done")),
    };
  });
  const lastTransfer = events.findLast(({ e }) => e === "handoff" || e === "pickup");
  return {
    project,
    increment,
    title: increment.title ?? titleOf(spec),
    tasksFile,
    tasks,
    criteria,
    events,
    malformedLines: malformed,
    ignoredEvents: ignored,
    pendingHandoff: lastTransfer?.e === "handoff" &&
      !isClosed(increment),
    warnings: warnings.map((warning) => `${tasksFile} ${warning}`),
  };
}

/** The first task that an agent could take now. */
export function nextTask(board: Board, agent: string): Task | undefined {
  const obstacles = obstaclesFor(board, agent);
  return board.tasks.find((task) => {
    if (task.status !== "open" && task.status !== "stale") return false;
    const { waitingFor, overlapping } = obstacles(task);
    return waitingFor.length === 0 && overlapping.length === 0;
  });
}

/** A look-up of what keeps an agent from a task: unfinished dependencies, and others' files. */
export function obstaclesFor(
  { tasks }: Board,
  agent: string,
): (task: Task) => { waitingFor: Task[]; overlapping: Task[] } {
  const unfinished = new Map(
    tasks.filter((task) => !isFinished(task)).map((task) => [taskKey(task.id), task]),
  );
  const others = tasks.filter(({ status, by, worktree }) =>
    (status === "claimed" || status === "blocked") && (by !== agent || worktree !== undefined)
  );
  return (task) => ({
    waitingFor: task.dependencies.flatMap((id) => unfinished.get(taskKey(id)) ?? []),
    overlapping: others.filter((other) =>
      other !== task && other.files.some((file) => task.files.includes(file))
    ),
  });
}

function titleOf(spec: string): string | undefined {
  const lines = proseLines(spec);
  const frontMatter = lines[0] === "---" ? lines.slice(1, lines.indexOf("---", 1)) : [];
  const first = (from: string[], pattern: RegExp) =>
    from.map((line) => pattern.exec(line)?.[1]).find(Boolean);
  return first(frontMatter, /^title:\s*["']?(.*?)["']?$/) ?? first(lines, /^#\s+(.*)/);
}
