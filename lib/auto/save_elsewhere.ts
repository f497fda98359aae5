// A call can reach into any number of other worktrees. As many are saved as the wait allows.
import { toGitPath } from "../git/git_path.ts";
import type { Skip } from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import { count } from "../system/text.ts";

/** What came of one worktree's save. */
export interface Outcome {
  /** Absent if the save failed. */
  step?: Step;
  /** The other worktrees that the call reaches from this one. */
  reached: string[];
  /** What the call may destroy there that is not saved, by absolute path. */
  missed: Skip[];
  /** Saves what a remote has too, which can wait until every worktree has had its turn. */
  finish?: (() => Promise<unknown>) | undefined;
}

/** How to go on from one worktree's save. */
export interface Onwards {
  /** The worktrees that have been taken up. */
  seen: Set<string>;
  /** The `performance.now()` after which no save is begun. */
  deadline: number;
  save(worktree: string): Promise<Outcome>;
  /** Adds fields to the first worktree's step. */
  note(fields: Pick<Step, "elsewhere" | "missed">): Promise<void>;
}

/** All at once, none would be finished when the time is up. */
const AT_ONCE = 4;
const MOST_LISTED = 200;
const NO_TURN = "the wait ran out";

/** Saves the worktrees that a save has reached. Its step names them, and lists what was left out. */
export async function saveElsewhere(first: Outcome, onwards: Onwards): Promise<void> {
  const { seen, deadline, save, note } = onwards;
  const named = new Set(first.step?.elsewhere);
  const known = named.size;
  const waiting: string[] = [];
  const finishes: (() => Promise<unknown>)[] = [];
  const unsaved = new Set<string>();
  const missed: Skip[] = [];
  const follow = ({ reached }: Outcome) => {
    for (const worktree of new Set(reached).difference(seen)) {
      for (const set of [seen, named, unsaved]) set.add(worktree);
      waiting.push(worktree);
    }
  };
  const saveNext = async () => {
    const worktree = waiting.shift()!;
    const outcome = await save(worktree);
    unsaved.delete(worktree);
    missed.push(...outcome.missed);
    if (outcome.finish) finishes.push(outcome.finish);
    follow(outcome);
  };
  // A second hook for the same call finds the first one's entries on the step.
  const own = first.step?.missed?.filter(({ reason }) => !reason.startsWith(NO_TURN)) ?? [];
  const noteProgress = () =>
    note({
      elsewhere: named.size > known ? [...named] : undefined,
      missed: [...own, ...leftOut(unsaved), ...missed].slice(0, MOST_LISTED),
    });

  follow(first);
  if (waiting.length === 0) return;
  // They count as left out until they are saved, since the hook ends at its cap whatever is going on.
  await noteProgress();
  const running = new Set<Promise<unknown>>();
  let begun = 0;
  while (true) {
    // However late it is, the first few can still have their targets saved, or go to a worker.
    const hasRoom = running.size < AT_ONCE && (begun < AT_ONCE || performance.now() < deadline);
    const next = hasRoom && (waiting.length > 0 ? saveNext : finishes.shift());
    if (next) {
      const work: Promise<unknown> = next().finally(() => running.delete(work));
      running.add(work);
      begun++;
    } else if (running.size > 0) await Promise.race(running);
    else return await noteProgress();
  }
}

/** Each entry gives the number, since only the first few are shown. */
function leftOut(worktrees: Set<string>): Skip[] {
  const reason = `${NO_TURN} with ${count(worktrees.size, "worktree")} to go`;
  return Array.from(worktrees, (worktree) => ({ path: toGitPath(worktree), reason }));
}
