import { Buffer } from "node:buffer";
import type { Undo } from "../checkpoint/manifest.ts";
import { type GitPath, nativePath, outside } from "../git/git_path.ts";
import { readBlob, sameEntry, SYMLINK } from "../git/objects.ts";
import type { Capture } from "../snapshot/capture.ts";
import { allChanges, type FileEntry, type Skip, type Snapshot } from "../snapshot/snapshot.ts";
import type { Workbench } from "../snapshot/workbench.ts";
import { ifExists } from "../system/files.ts";
import { findIgnoredAfter, findObstructed } from "./guard_files.ts";
import { isLedger, missingEvents } from "./ledger_merge.ts";
import type { PathState, RepositoryPair } from "./repository_pair.ts";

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

/** Decides which files to write and delete, and which to leave although they differ. */
export async function planFiles(candidates: Candidate[], options: Options): Promise<FilePlan> {
  const { captured: { root, snapshot }, target, undo, bench } = options;
  const plan: FilePlan = { steps: new Map(), appends: new Map(), blocked: [], spared: [] };
  const unheld = new Map(snapshot.skipped.map(({ path, reason }) => [path, reason]));
  const wasLookedAt = outside(target.skipped.map(({ path }) => path));
  const wasSkipped = new Set(target.skipped.map(({ path }) => path));
  const [touched, created] = [new Set(undo?.touched), new Set(undo?.created)];
  const mayBeIgnored: FileStep[] = [];

  for (const { path, pair, from, to } of mergeByPath(candidates, snapshot)) {
    const step = { path, pair, from: from.file, to: created.has(path) ? undefined : to.file };
    if (isSameFile(from, step.to)) continue;
    const isUnedited = from.change?.file === undefined || (from.change.pinned && from.head);
    const isStray = !step.to && !to.head && !created.has(path);
    if (step.from && step.from.mode !== SYMLINK && isLedger(path) && nativePath(path)) {
      await planAppend(step, { root, plan });
    } else if (
      wasSkipped.has(path) && to.change?.file === undefined &&
      (!isUnedited || !step.to || unheld.has(path))
    ) {
      plan.spared.push({ path, reason: "the checkpoint skipped it" });
    } else if (unheld.has(path) && from.change?.file === undefined) {
      plan.blocked.push({
        path,
        reason: `its present content cannot be saved first (${unheld.get(path)})`,
      });
    } else if (from.change?.pinned && from.index.length === 0 && !touched.has(path)) {
      (step.to ? plan.blocked : plan.spared).push({
        path,
        reason: "git ignores the file that is there",
      });
    } else if (isStray && !from.head && !wasLookedAt(path)) {
      plan.spared.push({ path, reason: "the checkpoint skipped its folder" });
    } else {
      plan.steps.set(path, step);
      if (isStray && !from.head) mayBeIgnored.push(step);
    }
  }

  const place = { root, bench };
  for (const [pair, steps] of Map.groupBy(mayBeIgnored, ({ pair }) => pair)) {
    const paths = steps.map(({ path }) => path);
    for (const path of await findIgnoredAfter(paths, { ...place, pair, steps: plan.steps })) {
      plan.steps.delete(path);
      plan.spared.push({ path, reason: "git ignored it when the checkpoint was saved" });
    }
  }
  for (const path of await findObstructed(plan.steps, place)) {
    plan.steps.delete(path);
    plan.blocked.push({ path, reason: "an ignored or unsaved file is in its place" });
  }
  return plan;
}

/** Whether writing `to` would change nothing on disk. */
export function isSameFile({ file, change, head }: PathState, to: FileEntry | undefined): boolean {
  if (to?.filtered && change?.file && !change.staged && sameEntry(head, to)) {
    // Bytes equal to the blob that git still calls edited lack the checkout's line ends.
    return change.pinned === true;
  }
  const [was, wanted] = [file?.permissions, to?.permissions];
  return sameEntry(file, to) && (was === undefined || wanted === undefined || was === wanted);
}

/** A path can have moved between a repository and one nested in it since the save. */
function mergeByPath(candidates: Candidate[], current: Snapshot): Iterable<Candidate> {
  const onDisk = new Map(allChanges(current).filter(([, { file }]) => file));
  const merged = new Map<GitPath, Candidate>();
  for (const candidate of candidates) {
    const { path, from, to } = candidate;
    const other = merged.get(path);
    const change = onDisk.get(path);
    const elsewhere = other?.from.file ? other.from : change &&
      {
        change,
        head: change.base,
        index: change.staged ?? (change.base ? [change.base] : []),
        file: change.file!,
      };
    const owner = other && !to.file ? other : candidate;
    merged.set(path, { ...owner, from: from.file ? from : elsewhere || from });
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
