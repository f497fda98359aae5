import type { Step } from "../snapshot/step.ts";
import type { Journal } from "../store/journal.ts";

/** A snapshot with an id. */
export interface Checkpoint {
  journal: Journal;
  /** The step that began it. */
  first: Step;
  /** All that point to it, oldest first. */
  steps: Step[];
}

/** Groups steps, newest first, into their checkpoints. */
export function* checkpointsOf(
  journal: Journal,
  newestFirst: Iterable<Step>,
): Generator<Checkpoint> {
  let steps: Step[] = [];
  const finish = () => ({ journal, first: steps.at(-1)!, steps: steps.reverse() });
  for (const step of newestFirst) {
    if (steps[0] && steps[0].id !== step.id) {
      yield finish();
      steps = [];
    }
    steps.push(step);
  }
  if (steps[0]) yield finish();
}

/** The checkpoint that a step points to. */
export function checkpointAt(journal: Journal, { id }: Pick<Step, "id">): Checkpoint {
  return withPrefix(journal, id).next().value!;
}

/** The last step before a checkpoint that saved the whole worktree. */
export function stepBefore(
  { journal, first }: Pick<Checkpoint, "journal" | "first">,
): Step | undefined {
  return journal.log.newestFirst({ from: first.order }).find(({ id, late }) =>
    id !== first.id && late !== "targets only"
  );
}

/** The checkpoints whose id starts with a prefix, newest first. */
export function* withPrefix(journal: Journal, prefix: string): Generator<Checkpoint, undefined> {
  for (
    const checkpoint of checkpointsOf(
      journal,
      journal.log.newestFirst({ holding: `"id":"${prefix}` }),
    )
  ) {
    if (checkpoint.first.id.startsWith(prefix)) yield checkpoint;
  }
}
