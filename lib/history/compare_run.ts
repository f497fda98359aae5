// Compares the state before some steps with the state after them.
import { within } from "../git/git_path.ts";
import { asCommitted, type Snapshot } from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import { preload, readSnapshot } from "../store/read_stored.ts";
import { isAbsolutePath } from "../system/home.ts";
import { stepBefore } from "./checkpoint.ts";
import { compare, type Comparison, ownFiles } from "./compare.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** How the ends of a run of steps, newest first, differ. */
export async function compareRun(run: Step[], history: WorktreeHistory): Promise<Comparison> {
  const { transaction, journal } = history;
  const [first, last] = [run.at(-1)!, run[0]!];
  const start = stepBefore({ journal: journal!, first });
  await preload(transaction, [start?.snapshot, last.snapshot]);
  const after = await readSnapshot(transaction, last);
  const whole = start ? await readSnapshot(transaction, start) : asCommitted(after);
  const late: Step[] = [];
  for (const step of history.steps({ from: first.order })) {
    if (step.order === start?.order) break;
    if (step.late === "targets only") late.unshift(step);
  }
  const before = await withLateTargets(whole, { late, history });
  const released = run.flatMap(({ released = [] }) => released);
  return await compare([before, after], { history, released });
}

/** Loads with one git what comparing each of a few steps by itself needs. */
export function preloadAround(steps: Step[], history: WorktreeHistory): Promise<void> {
  const earlier = steps.map((first) => stepBefore({ journal: history.journal!, first }));
  return preload(history.transaction, [...steps, ...earlier].map((step) => step?.snapshot));
}

/** A snapshot with the files that it did not look at, as the first save of only targets since found them. */
async function withLateTargets(
  snapshot: Snapshot,
  { late, history }: { late: Step[]; history: WorktreeHistory },
): Promise<Snapshot> {
  if (late.length === 0) return snapshot;
  const known = [...ownFiles(snapshot).keys()];
  const [files, skipped] = [[...snapshot.private], [...snapshot.skipped]];
  for (const step of late) {
    const isKnown = within(known);
    const isNews = ({ path }: { path: string }) =>
      path !== "" && !isKnown(path) && (snapshot.partial || isAbsolutePath(path));
    const copies = await readSnapshot(history.transaction, step);
    files.push(...copies.private.filter(isNews));
    skipped.push(...copies.skipped.filter(isNews));
    known.push(...step.targets ?? []);
  }
  return { ...snapshot, private: files, skipped };
}
