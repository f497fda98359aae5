// What the steps of a turn did, read from their snapshots.
import { databaseOf } from "../capture/databases.ts";
import { type GitPath, outside } from "../git/git_path.ts";
import { privateFiles, type RepositorySnapshot, type Snapshot } from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import { isAbsolutePath } from "../system/home.ts";
import { among } from "./call_targets.ts";
import type { Comparison, FileDifference } from "./compare.ts";
import { compareRun, preloadAround } from "./compare_run.ts";
import { reviewedSteps } from "./review.ts";
import type { Review } from "./review_state.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** A change to a file that git sees, or to one in a folder without git. */
export interface Edit extends FileDifference {
  part: RepositorySnapshot;
}

/** A change to a private file. That of a database comes with its logs, changed or not. */
export interface PrivateEdit extends FileDifference {
  logs: FileDifference[];
}

/** What some steps did. All lists are newest first. */
export interface Edits {
  files: Edit[];
  private: PrivateEdit[];
  /** Files that appeared where not all are saved, and so may have been there before. */
  doubtful: GitPath[];
  /** The states around each run of steps that can have used git. */
  runs: Pick<Comparison, "before" | "after">[];
  /** The tools of the other sessions that wrote meanwhile. */
  otherTools: Set<string>;
}

interface Reading {
  history: WorktreeHistory;
  result: Review;
  /** Oldest first. */
  steps: Step[];
}

const STEPS_AT_ONCE = 4;

/** Reads the changes of some steps. Where a snapshot is `isPartial`, each step stands alone. */
export async function readEdits(reading: Reading & { isPartial: boolean }): Promise<Edits> {
  const { history } = reading;
  const { runs, otherTools } = runsOf(reading);
  const edits: Edits = { files: [], private: [], doubtful: [], runs: [], otherTools };
  for (const run of runs) {
    // Its two ends tell what a run did even where a save in between missed a file.
    const whole = await compareRun(run, history);
    addFiles(whole, { step: run[0]!, edits });
    if (!run[0]!.change?.only) edits.runs.push({ before: whole.before, after: whole.after });
    // A target is held only around its call, so the ends of a run can both lack it.
    for (const [at, step] of run.entries()) {
      if (run.length > 1 && at % STEPS_AT_ONCE === 0) {
        await preloadAround(run.slice(at, at + STEPS_AT_ONCE), history);
      }
      addPrivate(run.length > 1 ? await compareRun([step], history) : whole, { step, edits });
    }
  }
  return edits;
}

/** Steps with nobody else's change between or in them make one run. All is newest first. */
function runsOf(
  { history, result, steps, isPartial }: Reading & { isPartial: boolean },
): { runs: Step[][]; otherTools: Set<string> } {
  const own = new Set(steps.map(({ order }) => order));
  const runs: Step[][] = [[]];
  const otherTools = new Set<string>();
  for (const step of reviewedSteps(history, result, { from: steps.at(-1)!.order })) {
    if (step.order < steps[0]!.order) break;
    const { by, session, tool, only } = step.change ?? {};
    if (by === "agent" && session !== steps[0]!.change?.session) otherTools.add(tool ?? "agent");
    if (!own.has(step.order)) {
      if (step.change) runs.push([]);
    } else if (only || isPartial) runs.push([step], []);
    else runs.at(-1)!.push(step);
  }
  return { runs: runs.filter(({ length }) => length > 0), otherTools };
}

function addFiles(
  { before, parts, private: unseen }: Comparison,
  { step, edits }: { step: Step; edits: Edits },
): void {
  const isOwn = among(step.change?.only ?? [""]);
  const isNew = wasLookedFor(step, before);
  const isTarget = among(step.call?.targets ?? []);
  for (const { after: part, files } of parts) {
    const targets = part.prefix === ""
      ? unseen.filter(({ path }) => isPlainFile(path, before))
      : [];
    for (const file of [...files, ...targets].filter(({ path }) => isOwn(path))) {
      if (file.from || !before.partial || isNew(file.path)) edits.files.push({ ...file, part });
      else if (!isTarget(file.path)) edits.doubtful.push(file.path);
    }
  }
}

function addPrivate(
  { before, after, private: differences }: Comparison,
  { step, edits }: { step: Step; edits: Edits },
): void {
  const isOwn = among(step.change?.only ?? [""]);
  const isNew = wasLookedFor(step, before);
  const [was, now] = [privateFiles(before), privateFiles(after)];
  const versionsOf = (path: GitPath) => ({ path, from: was.get(path), to: now.get(path) });
  // A target is first seen before its call, which does not make it new.
  const isFirstSeen = among(step.trigger === "before-call" ? step.call?.targets ?? [""] : []);
  const own = differences.filter(({ path, from }) =>
    isOwn(path) && !isPlainFile(path, before) && (from || !isFirstSeen(path) || isNew(path))
  );
  const mainOf = ({ path }: FileDifference) =>
    was.has(databaseOf(path)[0]!) ? databaseOf(path)[0]! : path;
  for (const path of new Set(own.map(mainOf))) {
    const [main, ...logs] = databaseOf(path);
    edits.private.push({ ...versionsOf(path), logs: main === path ? logs.map(versionsOf) : [] });
  }
}

/** A large folder without git holds its targets as private files, though nothing ignores them. */
function isPlainFile(path: GitPath, { partial, repositories }: Snapshot): boolean {
  return partial && !isAbsolutePath(path) &&
    !repositories.some(({ git, prefix }) => git && path.startsWith(prefix));
}

/** A test for paths that the save before a step's call would have held, had they been there. */
function wasLookedFor({ change }: Step, { skipped }: Snapshot): (path: GitPath) => boolean {
  const isTarget = among(change?.call?.targets ?? []);
  const wasRead = outside(skipped.map(({ path }) => path).filter(Boolean));
  return (path) => isTarget(path) && wasRead(path);
}
