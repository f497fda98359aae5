// Goes through the steps once, in order, and notes on each who changed what and whether work was
// lost. A worker does it after each save, so that looking at the history costs nothing.
import type { Step } from "../snapshot/step.ts";
import { isUnwritable } from "../system/files.ts";
import { noteSpentWork } from "../system/garbage.ts";
import type { Review } from "./review_state.ts";
import { newReview } from "./review_state.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

const NAME = "review";
/** Without a memory of earlier reviews, as after a migration, only so many steps are gone through. */
const MOST_AT_FIRST = 200;
/** The snapshots of so many steps, or so many files, are in memory together. */
const AT_ONCE = { steps: 8, files: 1000 };

/** Brings a worktree's review up to date. Where the store cannot be written, it lasts only in memory. */
export async function review(history: WorktreeHistory): Promise<Review> {
  const { journal } = history;
  const recall = async (): Promise<Review> => {
    const state = await journal?.recall<Review["state"]>(NAME);
    const [start] = state ? [] : history.steps().drop(MOST_AT_FIRST);
    return { state: state ?? newReview(start), added: new Map(), losses: new Map() };
  };
  let result = await recall();
  if (!journal || result.state.through >= (journal.log.tail().at(-1)?.order ?? 0)) return result;
  const isWritable = history.store.isWritable;
  using _alone = isWritable ? await journal.lockReviewing() : undefined;
  result = await recall();
  const { reviewSteps } = await import("./review_step.ts");
  const waiting = journal.log.after(result.state.through);
  for (let steps: Step[]; (steps = nextFew(waiting)).length > 0;) {
    noteSpentWork(steps.at(-1)!.files);
    await reviewSteps(steps, { history, result });
    noteSpentWork(steps.at(-1)!.files);
    if (isWritable) await keep(result, history);
  }
  return result;
}

/** The steps, newest first, with what a review could not store. */
export function reviewedSteps(
  history: WorktreeHistory,
  { added }: Review,
  ...options: Parameters<WorktreeHistory["steps"]>
): IteratorObject<Step, undefined> {
  if (added.size === 0) return history.steps(...options);
  return history.steps({ from: options[0]?.from }).map((step) => ({
    ...step,
    ...added.get(step.order),
  }));
}

function nextFew(steps: Iterator<Step>): Step[] {
  const few: Step[] = [];
  for (let files = 0; few.length < AT_ONCE.steps && files < AT_ONCE.files;) {
    const { value: step, done } = steps.next();
    if (done) break;
    few.push(step);
    files += step.files;
  }
  return few;
}

async function keep({ state, added, losses }: Review, { journal }: WorktreeHistory): Promise<void> {
  try {
    for (const [order, loss] of losses) await journal!.remember(`loss-${order}`, loss);
    journal!.log.annotate(Array.from(added, ([order, fields]) => ({ order, ...fields })));
    await journal!.remember(NAME, state);
    added.clear();
    losses.clear();
  } catch (error) {
    if (!isUnwritable(error)) throw error;
  }
}
