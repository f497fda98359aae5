import type { Git } from "../git/git.ts";
import { type GitPath, outside, refName, toGitPath } from "../git/git_path.ts";
import type { IndexEntry } from "../git/index_file.ts";
import { type Entry, entryOf, GITLINK } from "../git/objects.ts";
import type { Skip } from "../snapshot/snapshot.ts";
import type { Budget } from "./budget.ts";

/** A tracked path that differs from HEAD. */
export interface TrackedStatus {
  head: Entry | undefined;
  index: Entry | undefined;
  isStaged: boolean;
  isMissing: boolean;
  onDisk: "as staged" | "edited" | "intent-to-add";
}

/** All that one `git status` tells. */
export interface Status {
  head: string | null;
  branch: string | null;
  /** Git's own records, for {@linkcode readTracked}: a save that finds nothing new never reads them. */
  tracked: string[];
  conflicts: Map<GitPath, IndexEntry[]>;
  /** A path that ends in `/` is a nested repository. */
  untracked: GitPath[];
  /** Files, and folders that end in `/`. */
  ignored: GitPath[];
  skipped: Skip[];
  /** All that git printed, unless that is very long. */
  output: string | undefined;
}

const MAX_OUTPUT = 4 * 2 ** 20;
const FOLDER_WARNING = /could not open directory '(.*\/)': (.*)/g;
/** Git passes over a tracked file that it may not look at. */
const FILE_WARNING = /^(?!warning|error|fatal)(.+): (Permission denied)$/gm;

/** A status in which nothing differs. */
export function emptyStatus(): Status {
  const lists = { untracked: [], ignored: [], skipped: [], output: "" };
  return { head: null, branch: null, tracked: [], conflicts: new Map(), ...lists };
}

/** Runs `git status`, shedding untracked files as they come so that their number costs no memory. */
export async function readStatus(
  git: Git,
  { untracked, budget }: { untracked: boolean; budget: Budget },
): Promise<Status> {
  const status = emptyStatus();
  const args = [
    ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind"],
    ...untracked ? ["--untracked-files=all", "--ignored=matching"] : ["--untracked-files=no"],
    // Git would run each submodule's own filters; they are captured separately.
    "--ignore-submodules=dirty",
    // Finding renames reads blobs, which a partial clone may lack.
    "--no-renames",
  ];
  const most = 3 * budget.limits.newFiles;
  let warnings = "";
  let wanted = outside([]);
  for await (const batch of git.batches(args, { onMessage: (text) => warnings += text })) {
    status.output = status.output?.length! < MAX_OUTPUT ? status.output + batch : undefined;
    for (const record of batch.split("\0")) {
      const path = record.slice(2);
      if (record[0] === "1") status.tracked.push(record);
      else if (record[0] === "u") readConflict(record, status);
      else if (record[0] === "#") readHeader(record, status);
      else if (record[0] === "?" && wanted(path)) status.untracked.push(path);
      else if (record[0] === "!" && status.ignored.length < most) status.ignored.push(path);
    }
    if (status.untracked.length > most) {
      status.skipped = status.skipped.concat(budget.excessFiles(status.untracked));
      wanted = outside(status.skipped.map(({ path }) => path));
      status.untracked = status.untracked.filter(wanted);
    }
  }
  const refusals = warnings ? [FOLDER_WARNING, FILE_WARNING] : [];
  for (const [, path, cause] of refusals.flatMap((pattern) => [...warnings.matchAll(pattern)])) {
    status.skipped.push({ path: toGitPath(path!), reason: `cannot be read: ${cause}` });
  }
  return status;
}

function readHeader(record: string, status: Status): void {
  const [, key, value = ""] = record.split(" ");
  if (key === "branch.oid" && value !== "(initial)") status.head = value;
  if (key === "branch.head" && value !== "(detached)") status.branch = refName(value);
}

/** The tracked paths that differ from HEAD, without those in conflict. */
export function readTracked(status: Status): Map<GitPath, TrackedStatus> {
  const tracked = new Map<GitPath, TrackedStatus>();
  // `1 XY sub mH mI mW hH hI path`, where all before the ids has a fixed width.
  for (const record of status.tracked) {
    const length = record.indexOf(" ", 31) - 31;
    const [indexMode, diskMode] = [record.slice(17, 23), record.slice(24, 30)];
    const isSubmodule = indexMode === GITLINK && !/^1[02]/.test(diskMode);
    const letter = isSubmodule ? "." : record[3];
    if (letter === "." && record[2] === ".") continue;
    tracked.set(record.slice(33 + 2 * length), {
      head: entryOf(record.slice(10, 16), record.slice(31, 31 + length)),
      index: entryOf(indexMode, record.slice(32 + length, 32 + 2 * length)),
      isStaged: record[2] !== ".",
      isMissing: letter === "D",
      onDisk: letter === "." ? "as staged" : letter === "A" ? "intent-to-add" : "edited",
    });
  }
  return tracked;
}

function readConflict(record: string, { conflicts }: Status): void {
  const fields = record.split(" ");
  const sides = [1, 2, 3].flatMap((stage) => {
    const entry = entryOf(fields[2 + stage]!, fields[6 + stage]!);
    return entry ? [{ ...entry, stage }] : [];
  });
  conflicts.set(fields.slice(10).join(" "), sides);
}
