import { listSome } from "../../system/text.ts";
import { currentAgent } from "../../tools/agent.ts";
import { type Board, loadBoard, nextTask, type Task } from "./board.ts";
import { isFinished, isTaken } from "./fold.ts";
import type { LedgerEvent } from "./ledger.ts";
import { candidateIncrements, findProject } from "./project.ts";

const MOST = { increments: 2, criteria: 3 };

/** A project's active work as lines for a document, after any `pending` events by increment. */
export function describeProject(
  directory: string,
  pending?: Map<string, LedgerEvent[]>,
): { lines: string[]; incrementId: string | undefined } {
  const project = findProject(directory);
  const candidates = project ? candidateIncrements(project) : [];
  const lines = candidates.slice(0, MOST.increments).flatMap((increment) => {
    const board = loadBoard(increment, { project: project!, pending: pending?.get(increment.id) });
    const next = nextTask(board, currentAgent().id);
    const claims = board.tasks.filter(isTaken).map(({ id, status, by }) =>
      `${id} ${status} by ${by}`
    );
    return [
      describeProgress(board),
      ...claims.length > 0 ? [`Claims: ${listSome(claims)}`] : [],
      ...next && candidates.length === 1 ? describeNext(next, board) : [],
    ];
  });
  const others = candidates.slice(MOST.increments).map(({ id }) => id);
  if (others.length > 0) lines.push(`Also open: ${listSome(others)}`);
  return { lines, incrementId: candidates.length === 1 ? candidates[0]!.id : undefined };
}

/** One line on how far an increment is. */
export function describeProgress({ increment, title, tasks, criteria }: Board): string {
  const finished = `${tasks.filter(isFinished).length} of ${tasks.length} tasks finished`;
  const met = `${criteria.filter(({ met }) => met).length} of ${criteria.length} criteria met`;
  return `Increment ${increment.id}${title ? ` (${title})` : ""}: ${finished}, ${met}`;
}

/** The next task with its files, test and criteria. */
export function describeNext(task: Task, { criteria }: Board): string[] {
  const details = [
    task.files.length > 0 && `files: ${listSome(task.files)}`,
    task.test && `test: ${task.test}`,
  ];
  return [
    [`Next task: ${task.id} ${task.title}`, ...details].filter(Boolean).join("; "),
    ...criteria.filter(({ id }) => task.criteria.includes(id)).slice(0, MOST.criteria)
      .map(({ id, text }) => `${id}: ${text}`),
  ];
}
