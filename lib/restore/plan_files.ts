import { collidingWrites, rewritesAfterDeleting } from "./other_spellings.ts";
import { Buffer } from "node:buffer";
import type { Undo } from "../history/manifest.ts";
import { type GitPath, nativePath, outside } from "../git/git_path.ts";
import { readBlob, SYMLINK } from "../git/objects.ts";
import type { Capture } from "../capture/capture.ts";
import { allChanges, type FileEntry, type Skip, type Snapshot } from "../snapshot/snapshot.ts";
import type { Workbench } from "../store/workbench.ts";
import { ifExists } from "../system/files.ts";
import { isSameFile, type PathState, stateOf } from "./compare_paths.ts";
import { findIgnoredAfter, findObstructed } from "./guard_files.ts";
import { isLedger, missingEvents } from "./ledger_merge.ts";
import type { RepositoryPair } from "./repository_pair.ts";

/** A file to write, or without `to` to delete. Its path is from the top of the worktree. */
export interface FileStep {
  path: GitPath;
  pair: RepositoryPair;
  from: FileEntry | undefined;
  to: FileEntry | undefined;
}

/** What happens to the files. */
export interface FilePlan {
  steps: Map<GitPath, FileStep>;
  /** Bytes to add to task ledgers. */
  appends: Map<GitPath, string>;
  /** Saved files that cannot be put back. */
  blocked: Skip[];
  /** Files that the checkpoint lacks and that stay all the same. */
  spared: Skip[];
}

/** Both sides of a path that is to be restored. */
export interface Candidate {
  path: GitPath;
  pair: RepositoryPair;
  from: PathState;
  to: PathState;
}

interface Options {
  captured: Capture;
  target: Snapshot;
  undo: Undo | undefined;
  bench: Workbench;
}

const IGNORED_THEN = "git ignored it when the checkpoint was saved";

/** Decides which files to write and delete, and which to leave although they differ. */
export async function planFiles(candidates: Candidate[], options: Options): Promise<FilePlan> {
  const { captured: { root, snapshot }, undo, bench } = options;
  const plan: FilePlan = { steps: new Map(), appends: new Map(), blocked: [], spared: [] };
  const objectionTo = objections(options);
  const created = new Set(undo?.created);
  const mayBeIgnored: FileStep[] = [];

  for (const candidate of mergeByPath(candidates, snapshot)) {
    const { path, pair, from, to } = candidate;
    const step = { path, pair, from: from.file, to: created.has(path) ? undefined : to.file };
    if (isSameFile(from, step.to)) continue;
    if (step.from && step.from.mode !== SYMLINK && isLedger(path) && nativePath(path)) {
      await planAppend(step, { root, plan });
      continue;
    }
    // The checkpoint lacks it, but may never have seen it: no commit or restore accounts for it.
    const isAccountedFor = undo ? created.has(path) : from.head && !from.change;
    const isStray = !to.file && !to.head && !isAccountedFor;
    const objection = objectionTo(candidate, { isStray });
    if (objection) plan[objection.list].push({ path, reason: objection.reason });
    else plan.steps.set(path, step);
    if (isStray && !objection) mayBeIgnored.push(step);
  }

  const place = { root, bench };
  for (const [pair, steps] of Map.groupBy(mayBeIgnored, ({ pair }) => pair)) {
    const paths = steps.map(({ path }) => path);
    for (const path of await findIgnoredAfter(paths, { ...place, pair, steps: plan.steps })) {
      plan.steps.delete(path);
      plan.spared.push({ path, reason: IGNORED_THEN });
    }
  }
  for (const step of await rewritesAfterDeleting(plan.steps, root)) plan.steps.set(step.path, step);
  for (const path of collidingWrites(plan.steps, root)) {
    plan.steps.delete(path);
    plan.blocked.push({ path, reason: "this disk cannot tell its name from another's" });
  }
  for (const path of await findObstructed(plan.steps, place)) {
    plan.steps.delete(path);
    plan.blocked.push({ path, reason: "an ignored or unsaved file is in its place" });
  }
  return plan;
}

/** A look-up of why a file that differs must stay as it is, as far as the two snapshots tell. */
function objections({ captured, target, undo }: Options) {
  const skippedNow = new Map(captured.snapshot.skipped.map(({ path, reason }) => [path, reason]));
  const skippedThen = new Set(target.skipped.map(({ path }) => path));
  const wasLookedAt = outside(skippedThen);
  const touched = new Set(undo?.touched);
  const spared = (reason: string) => ({ list: "spared" as const, reason });
  const blocked = (reason: string) => ({ list: "blocked" as const, reason });

  return ({ path, from, to }: Candidate, { isStray }: { isStray: boolean }) => {
    const isUnheld = skippedNow.has(path) && from.change?.file === undefined;
    const isEdited = isUnheld ||
      (from.change?.file !== undefined && !(from.change.pinned && from.head));
    const isUnsaved = to.change?.file === undefined;
    if (isUnsaved && skippedThen.has(path) && (isEdited || !to.file)) {
      return spared("the checkpoint skipped it");
    }
    if (isUnsaved && to.change && !to.file) return spared(IGNORED_THEN);
    if (isUnheld) {
      return blocked(`its present content cannot be saved first (${skippedNow.get(path)})`);
    }
    if (from.change?.pinned && from.index.length === 0 && !touched.has(path)) {
      return (to.file ? blocked : spared)("git ignores the file that is there");
    }
    if (isStray && !wasLookedAt(path)) return spared("the checkpoint skipped its folder");
  };
}

/** A path can have moved between a repository and one nested in it since the save. */
function mergeByPath(candidates: Candidate[], current: Snapshot): Iterable<Candidate> {
  const onDisk = new Map(allChanges(current).filter(([, { file }]) => file));
  const merged = new Map<GitPath, Candidate>();
  for (const candidate of candidates) {
    const { path, from, to } = candidate;
    const other = merged.get(path);
    const present = [from, other?.from, stateOf(onDisk.get(path))].find((side) => side?.file);
    merged.set(path, { ...other && !to.file ? other : candidate, from: present ?? from });
  }
  return merged.values();
}

async function planAppend(
  { path, pair, to }: FileStep,
  { root, plan }: { root: string; plan: FilePlan },
) {
  const ledger = to && ifExists(() => Deno.readFileSync(`${root}/${nativePath(path)}`));
  const events = ledger && missingEvents(Buffer.from(ledger), await readBlob(pair.reader, to.oid));
  if (events) plan.appends.set(path, events);
}
