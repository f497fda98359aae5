import { keyedByPath } from "../snapshot/path_state.ts";
import { readTracked, type TrackedStatus } from "./read_status.ts";
import { type GitPath, outside } from "../git/git_path.ts";
import { asFile, EMPTY_BLOB, EMPTY_TREE, rawDiff } from "../git/objects.ts";
import { type Change, locate, type Skip } from "../snapshot/snapshot.ts";
import type { Job } from "./job.ts";
import { indexEntries } from "./private_index.ts";
import type { Survey } from "./survey.ts";
import { VERSION_CONTROL, versionControlFolders } from "./version_control.ts";

/** The paths of one repository that may hold work. No content has been read yet. */
export interface Findings {
  changes: Map<GitPath, Change>;
  /** Those whose bytes are wanted, and what to record if the file turns out to be missing. */
  toRead: Map<GitPath, "absent" | "unread">;
  /** Submodules and nested repositories, each ending in `/`. */
  nested: Set<GitPath>;
  skipped: Skip[];
}

type Surveyed = Survey & { tracked: Map<GitPath, TrackedStatus> };

/** Turns a survey into the paths to save. `named` are taken even if git reports nothing of them. */
export async function findChanges(
  survey: Survey,
  { job, prefix, named }: { job: Job; prefix: GitPath; named: GitPath[] },
): Promise<Findings> {
  const { status } = survey;
  const stores = versionControlFolders(status.untracked, locate(job.root, prefix));
  const findings: Findings = {
    changes: new Map(),
    toRead: new Map(),
    nested: new Set(survey.submodules.map((path) => `${path}/`)),
    skipped: [...status.skipped, ...stores.map((path) => ({ path, reason: VERSION_CONTROL }))],
  };
  const { changes, toRead } = findings;
  for (const path of status.untracked.filter(outside(stores))) {
    if (path.endsWith("/")) findings.nested.add(path);
    else {
      changes.set(path, { path, disk: "unread" });
      toRead.set(path, "absent");
    }
  }
  const surveyed = { ...survey, tracked: readTracked(status) };
  const removed = addTracked(surveyed, findings);
  await askHead(surveyed, findings);
  // What is out of the index, on disk and not untracked is ignored: neither saved nor deleted.
  const others = named.filter((path) => !changes.has(path));
  const onDisk = await job.files.inspect([...removed, ...others].map((path) => prefix + path), {
    exactly: true,
  });
  const isFile = (path: GitPath) => onDisk.get(prefix + path)?.kind === "file";
  for (const path of removed.filter((path) => !isFile(path))) changes.get(path)!.disk = "absent";
  const inIndex = survey.git && await indexEntries(survey.git, new Set(others.filter(isFile)));
  for (const path of others.filter((path) => isFile(path) && !inIndex?.has(path))) {
    changes.set(path, { path, disk: "unread" });
    toRead.set(path, "unread");
  }
  return findings;
}

/** Gives the files that are removed from the index and not listed as untracked. */
function addTracked({ tracked, hidden }: Surveyed, { changes, toRead }: Findings): GitPath[] {
  const marks = new Map(hidden);
  const removed: GitPath[] = [];
  for (const [path, { head, index, isStaged, onDisk }] of tracked) {
    const staged = isStaged ? index ? [index] : [] : undefined;
    const flag = onDisk === "edited"
      ? marks.get(path)
      : onDisk === "as staged"
      ? undefined
      : onDisk;
    changes.set(path, { path, base: head, staged, disk: "unread", flag });
    if (onDisk !== "as staged") toRead.set(path, "absent");
    // Its bytes can differ from the staged blob, as with CRLF.
    else if (asFile(index)) toRead.set(path, "unread");
    else if (!toRead.has(path) && asFile(head)) removed.push(path);
  }
  return removed;
}

/** Status does not say what HEAD has at a path in conflict, nor at a deleted one that was only meant to be added. */
async function askHead(
  { status, tracked, git, repository }: Surveyed,
  { changes, toRead }: Findings,
) {
  const isDoubtful = ({ isStaged, head, isMissing }: TrackedStatus) =>
    isMissing && !isStaged && head?.oid === EMPTY_BLOB[repository!.format];
  if (status.conflicts.size === 0 && !tracked.values().some(isDoubtful)) return;
  const head = status.head ?? EMPTY_TREE[repository!.format];
  const staged = keyedByPath(await rawDiff(git!, ["diff-index", "--cached", head, "--"]));
  for (const [path, { from, to }] of staged) {
    if (tracked.has(path) && isDoubtful(tracked.get(path)!)) {
      Object.assign(changes.get(path)!, { base: from, staged: [to] });
    }
  }
  for (const [path, sides] of status.conflicts) {
    changes.set(path, { path, base: staged.get(path)?.from, staged: sides, disk: "unread" });
    toRead.set(path, "absent");
  }
}
