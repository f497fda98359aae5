import { editFile } from "../../system/edit_file.ts";
import { Failure } from "../../system/failure.ts";
import { tildePath } from "../../system/home.ts";
import { formatJson, parseJson } from "../../system/json.ts";
import { listSome } from "../../system/text.ts";
import type { Agent } from "../../tools/agent.ts";
import { type Board, loadBoard, obstaclesFor, type Task } from "./board.ts";
import { isFinished, isHeld, isTaken } from "./fold.ts";
import { appendEvents, type LedgerEvent, timeAfter } from "./ledger.ts";
import { chooseIncrement, findProject, NOT_STARTED, UNRECORDED } from "./project.ts";
import { lockLedger } from "./shared_ledger.ts";
import { taskKey } from "./tasks.ts";

/** SpecWeave's exit codes for `task`. */
export const TASK_EXIT = { held: 3, overlap: 4, testFailed: 5, dependencies: 6 } as const;

/** A change to one task. */
export interface TaskAction {
  event: "claim" | "done" | "release" | "block" | "skip";
  id: string;
  agent: Agent;
  note?: string | undefined;
  evidence?: string | undefined;
  /** Passes over dependencies and shared files. It cannot break another agent's lease. */
  force?: boolean | undefined;
}

/** The board of the named increment, or of the only active one. */
export function openBoard(directory: string, increment: string | undefined): Board {
  const project = findProject(directory);
  if (!project) {
    throw new Failure("Cannot find tasks: no folder from here up has .specweave/config.json", {
      hint: "Run the command in a SpecWeave project, or make one by writing {} to that file",
    });
  }
  return loadBoard(chooseIncrement(project, increment), { project });
}

/** The task that a typed id such as `1` or `t1` means. */
export function findTask({ tasks, increment }: Board, id: string): Task {
  const task = tasks.find((task) => taskKey(task.id) === taskKey(id));
  if (task) return task;
  throw new Failure(`Cannot find task ${id}: ${increment.id} has none with that id`, {
    hint: "See them with `specweave task list`",
  });
}

/** Checks an action against the ledger as it is under the lock, records it, and gives the result. */
export async function actOnTask({ increment, project }: Board, action: TaskAction): Promise<Task> {
  const { event: e, agent, note, evidence } = action;
  using _alone = await lockLedger(increment);
  const board = loadBoard(increment, { project });
  const task = findTask(board, action.id);
  const earlier = board.events.filter(({ t }) => t === task.id);
  const stamp = { by: agent.id, at: timeAfter(earlier) };
  refuseIfWrong(task, { board, action, at: stamp.at });
  const session = e === "claim" || e === "block" ? agent.session : undefined;
  // This ledger must be right by itself, and may hold a claim that another worktree has released.
  const isHere = (by: string) => earlier.some((event) => !event.worktree && event.by === by);
  appendEvents(increment, [
    ...earlier.filter(({ e, by, worktree }) => e === "release" && worktree && isHere(by)),
    ...e === "claim" ? sessionEvents(board, { agent, at: stamp.at }) : [],
    { t: task.id, e, ...stamp, note, evidence, session },
  ]);
  await editFile(`${increment.folder}/metadata.json`, (text) => {
    // SpecWeave itself sees only increments that have this file.
    const known = text === undefined ? { id: increment.id, status: "planned" } : parseJson(text);
    const starts = e === "claim" && [...NOT_STARTED, UNRECORDED].includes(increment.status);
    const changes = {
      ...starts && { status: "active" },
      updated: stamp.at,
      lastActivity: stamp.at,
    };
    return formatJson({ ...known as object, ...changes });
  });
  return findTask(loadBoard(increment, { project }), task.id);
}

/** The event that introduces an agent's session, unless the ledger has it. */
export function sessionEvents(
  { events }: Board,
  { agent, at }: { agent: Agent; at: string },
): LedgerEvent[] {
  const note = `session ${agent.session}`;
  const isKnown = !agent.session ||
    events.some((event) => event.e === "session" && event.note === note);
  return isKnown ? [] : [{ t: "*", e: "session", by: agent.id, at, note }];
}

function refuseIfWrong(
  task: Task,
  { board, action, at }: { board: Board; action: TaskAction; at: string },
) {
  const { event, agent, force } = action;
  const refuse = (cause: string, exitCode = 1) => {
    const verb = event === "done" ? "finish" : event;
    throw new Failure(`Cannot ${verb} ${task.id}: ${cause}`, {
      exitCode,
      hint: "See what is free with `specweave task next`",
    });
  };
  if (isFinished(task) && !(event === "done" && task.status === "done")) {
    refuse(`it is ${task.status}`);
  }
  const where = task.worktree ? ` in ${tildePath(task.worktree)}` : "";
  const isOthers = event === "release"
    ? isTaken(task) && task.by !== agent.id
    : isHeld({ by: agent.id, at }, { state: task, lease: board.project.lease });
  if (isOthers) refuse(`${task.by} holds it${where}`, TASK_EXIT.held);
  if (event === "release" && !isTaken(task)) refuse("nobody holds it");
  if (event !== "claim" || force) return;
  if (
    task.status === "claimed" && task.session && agent.session && task.session !== agent.session
  ) {
    refuse(`another session of ${task.by} holds it; --force takes it over`, TASK_EXIT.held);
  }
  const isSameSession = task.session !== undefined && task.session === agent.session;
  if (task.status === "claimed" && task.worktree && !isSameSession) {
    refuse(`${task.by} holds it${where}; --force takes it over`, TASK_EXIT.held);
  }
  const { waitingFor, overlapping } = obstaclesFor(board, agent.id)(task);
  const names = (tasks: Task[]) => listSome(tasks.map(({ id, by }) => by ? `${id} (${by})` : id));
  if (waitingFor.length > 0) refuse(`it depends on ${names(waitingFor)}`, TASK_EXIT.dependencies);
  if (overlapping.length > 0) {
    refuse(`it shares files with ${names(overlapping)}`, TASK_EXIT.overlap);
  }
}
