import { allChanges, isWork, type Snapshot } from "../snapshot/snapshot.ts";
import type { Step, StepEvent } from "../snapshot/step.ts";
import type { Journal } from "../store/journal.ts";
import { prepareReading } from "../store/scratch.ts";
import { noteSpentWork } from "../system/garbage.ts";
import type { Present } from "./present.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** All of a step that does not depend on the steps before it. */
export type NewStep = Omit<Step, "order" | "id" | "stored">;

const MOST_SKIPPED = 20;
/** Two hooks that a tool runs for one event are at most this far apart. */
const SAME_EVENT = 3000;

/** What a step says of its snapshot. */
export function summarise(
  snapshot: Snapshot,
): Pick<Step, "branch" | "head" | "files" | "unpushed" | "skipped"> {
  const { repositories, skipped } = snapshot;
  return {
    branch: repositories[0].branch,
    head: repositories[0].head,
    files: allChanges(snapshot).filter(([, change]) => isWork(change)).length,
    unpushed: repositories.reduce((total, { history }) => total + (history?.unpushed ?? 0), 0),
    skipped: skipped.length > 0 ? skipped.slice(0, MOST_SKIPPED) : undefined,
  };
}

/** Stores a captured state, and adds the step that points to it. Hold the journal's lock. */
export async function recordPresent(
  history: WorktreeHistory,
  { present, event }: { present: Present; event: StepEvent & Partial<NewStep> },
): Promise<Step> {
  const { captured: { snapshot, repositories }, readAt, released } = present;
  const journal = history.journal!;
  const repository = repositories.get("");
  if (!journal.about?.commonDir) prepareReading(history.store);
  const { commonDir, gitDir } = repository ?? {};
  journal.describe(
    repository
      ? { remote: snapshot.repositories[0].remote, commonDir, isLinked: commonDir !== gitDir }
      : {},
  );
  const summary = summarise(snapshot);
  noteSpentWork(summary.files, "inHaste");
  return await recordStep(history, {
    took: Date.now() - readAt,
    ...event,
    ...summary,
    snapshot: await history.transaction.addJson(snapshot),
    released: released.length > 0 ? released : undefined,
    readAt,
  });
}

/** Commits the transaction, and adds a step unless it repeats the last. The same state keeps its id. */
export async function recordStep(
  { journal, transaction }: WorktreeHistory,
  fresh: NewStep,
): Promise<Step> {
  const tail = journal!.log.tail();
  const last = tail.at(-1);
  const isSame = last?.snapshot === fresh.snapshot &&
    ![last.trigger, fresh.trigger].includes("safety");
  const repeated = isSame ? repeatOf(fresh, tail) : undefined;
  let step = repeated;
  await transaction.commit(async (stored) => {
    // The hooks that are waiting their turn can share this reading too.
    if (step) return journal!.log.annotate([{ order: last!.order, readAt: fresh.readAt }]);
    const id = isSame ? last.id : crypto.getRandomValues(new Uint8Array(5)).toHex();
    step = { order: nextOrder(journal!), id, ...fresh, stored };
    await journal!.log.append(step);
  });
  return step!;
}

/** The time in milliseconds, or one more than the last order if that is later. */
function nextOrder({ log }: Journal): number {
  return Math.max(Date.now(), Math.floor(log.tail().at(-1)?.order ?? 0) + 1);
}

function repeatOf(fresh: NewStep, tail: Step[]): Step | undefined {
  const keyOf = ({ trigger, call, request, subagent, late, notes, snapshot }: NewStep) =>
    JSON.stringify([trigger, call?.id, request, subagent, late, fresh.notes && notes, snapshot]);
  const own = tail.filter(({ session }) => session === fresh.session);
  // The hooks of parallel calls come in any order.
  const candidate = own.findLast(({ call }) => !fresh.call || call?.id === fresh.call.id);
  const isRecent = candidate &&
    Math.abs(Date.parse(fresh.at) - Date.parse(candidate.at)) < SAME_EVENT;
  if (isRecent && keyOf(candidate) === keyOf(fresh) && candidate.id === tail.at(-1)!.id) {
    return candidate;
  }
}
