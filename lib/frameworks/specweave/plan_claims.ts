import { labelledNotes } from "../../document/handoff_document.ts";
import { oneLine } from "../../system/text.ts";
import { PLAIN_TERMINAL } from "../../tools/agent.ts";
import type { Claim, ReleaseOptions } from "../../transfer/frameworks.ts";
import { type Board, loadBoard, type Task } from "./board.ts";
import { isTaken } from "./fold.ts";
import { type LedgerEvent, timeAfter } from "./ledger.ts";
import {
  candidateIncrements,
  findProject,
  type Increment,
  isClosed,
  listIncrements,
} from "./project.ts";

/** What a handoff does to a project's ledgers. Nothing has been written yet. */
export interface ClaimPlan {
  events: Map<Increment, LedgerEvent[]>;
  released: Claim[];
  left: Claim[];
  /** The increment that the handoff is about, where one is the clear choice. */
  incrementId: string | undefined;
}

const MAX_NOTE_LENGTH = 300;

/** Works out which claims are the caller's, and the events that release them. */
export function planClaims(directory: string, options: ReleaseOptions): ClaimPlan {
  const plan: ClaimPlan = { events: new Map(), released: [], left: [], incrementId: undefined };
  const project = findProject(directory);
  if (!project) return plan;
  const candidates = candidateIncrements(project).map(({ id }) => id);
  const boards = listIncrements(project).filter((increment) => !isClosed(increment))
    .map((increment) => loadBoard(increment, { project }));
  const isCallers = callersClaims(boards, options);
  const { reason, next, ...others } = options.notes ?? {};
  const shortened = (text: string) => oneLine(text, MAX_NOTE_LENGTH);
  const note = [reason, ...labelledNotes({ next }).map(shortened)].filter(Boolean).join(" · ");
  for (const { increment, tasks, events } of boards) {
    const { released = [], left = [] } = Object.groupBy(
      tasks.filter(isTaken),
      (task) => !options.keep && task.status !== "blocked" && isCallers(task) ? "released" : "left",
    );
    const asClaim = ({ id, by, status }: Task) => ({
      increment: increment.id,
      task: id,
      by: by!,
      status,
    });
    plan.released.push(...released.map(asClaim));
    plan.left.push(...left.map(asClaim));
    if (released.length === 0 && candidates.join() !== increment.id) continue;
    const at = timeAfter(events.filter(({ t }) => released.some(({ id }) => id === t)));
    plan.events.set(increment, [
      // Only the holder can release a claim.
      ...released.map(({ id, by }) => ({
        t: id,
        e: "release" as const,
        by: by!,
        at,
        note: "handoff",
      })),
      // SpecWeave's pickup lists an increment's latest notes.
      ...labelledNotes(others).map((text) => (
        { t: "*", e: "note" as const, by: options.agent.id, at, note: shortened(text) }
      )),
      { t: "*", e: "handoff", by: options.agent.id, at, note: note || undefined },
    ]);
  }
  const [only, second] = plan.events.keys();
  return { ...plan, incrementId: second ? undefined : only?.id };
}

function callersClaims(
  boards: Board[],
  { agent, latestSession }: ReleaseOptions,
): (task: Task) => boolean {
  const isPlain = agent.id === `${PLAIN_TERMINAL}@${agent.host}` && !agent.session;
  // With the hooks off, only the ledger knows which session was here last.
  const introduced = boards.flatMap(({ events }) => events)
    .filter(({ e, by }) => e === "session" && by.endsWith(`@${agent.host}`))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).at(-1);
  const latest = latestSession
    ? { id: `${latestSession.tool}@${agent.host}`, session: latestSession.session }
    : { id: introduced?.by, session: introduced?.note?.replace(/^session /, "") };
  const callers = isPlain ? [agent, latest] : [agent];
  return ({ by, session, worktree }) =>
    callers.some((caller) => session ? session === caller.session : by === caller.id && !worktree);
}
