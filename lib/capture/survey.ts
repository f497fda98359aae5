// Asks git what differs, with one process while the index and the configuration stay the same.
import type { Git } from "../git/git.ts";
import type { GitPath } from "../git/git_path.ts";
import { filtersOff, gitIn, isEnabled, type Layout, type Repository } from "../git/repository.ts";
import { locate } from "../snapshot/snapshot.ts";
import { alternates, type Scratch } from "../store/scratch.ts";
import { currentStamp, settledStamp } from "../system/stamp.ts";
import { ignoreRules } from "./generated.ts";
import type { Job } from "./job.ts";
import { copyIndex, scanIndex, unhide } from "./private_index.ts";
import { emptyStatus, readStatus, type Status } from "./read_status.ts";
import type { IndexScan } from "./save_cache.ts";

/** What git says of one repository, or of a folder without one. */
export interface Survey extends IndexScan {
  status: Status;
  repository: Repository | undefined;
  /** Works on the index that the status is of. */
  git: Git | undefined;
  /** Stays the same while the index and the configuration do. */
  indexStamp?: string | undefined;
}

/** Which part of the worktree to survey. */
interface Part {
  job: Job;
  prefix: GitPath;
  /** Whether to look for untracked files. */
  untracked: boolean;
}

/** Surveys a repository, writing nothing to it. */
export async function surveyRepository(layout: Layout, part: Part): Promise<Survey> {
  const { job, prefix, untracked } = part;
  const { transaction, budget, files } = job;
  const plain = gitIn(layout, transaction.options.signal);
  const kept = await job.indexPath?.(prefix);
  const path = kept ?? transaction.temporaryPath();
  const git = onPrivateIndex(plain, { layout, job, path }).with({
    env: kept ? { GIT_OPTIONAL_LOCKS: "1" } : {},
  });
  const sources = settledStamp([`${layout.gitDir}/index`, ...layout.sources]);
  // Git does not check an index's checksum, so a copy that anything else has written is not used.
  const stamp = () => sources && `${sources},${currentStamp(path)}`;
  const cached = job.previous.repositories[prefix]?.index;
  const known = sources && cached?.stamp?.startsWith(`${sources},`) ? cached.value : undefined;
  const written = kept && known && cached!.stamp === stamp() ? undefined : copyIndex(layout, path);
  const answers = Promise.all([
    readStatus(git, { untracked, budget }),
    known ?? scanIndex(git, layout),
  ]);
  files.lookAhead(Array.isArray(job.edited) ? job.edited : []);
  let [status, scan] = await answers;
  let isLasting = true;
  if (written && scan.hidden.length > 0) {
    const onDisk = await files.inspect(scan.hidden.map(([path]) => prefix + path));
    const shown = scan.hidden.filter(([path, by]) =>
      by !== "skip-worktree" || onDisk.has(prefix + path)
    );
    // One that is not on disk stays hidden, and may appear at any time.
    isLasting = shown.length === scan.hidden.length;
    await unhide(git, shown.map(([path]) => path));
    // Git has written the copy anew, without checking the hidden files that were as new as it.
    Deno.utimeSync(path, written, written);
    status = await readStatus(git, { untracked, budget });
  }
  if (kept && isLasting) job.next.repositories[prefix]!.index = { stamp: stamp(), value: scan };
  const repository = { ...layout, git: plain, head: status.head, branch: status.branch };
  return { ...scan, status, repository, git, indexStamp: isLasting ? sources : undefined };
}

/** Surveys a folder without git, where every file is untracked. */
export async function surveyFolder({ job, prefix, untracked }: Part): Promise<Survey> {
  const { transaction, budget } = job;
  const nothing = { submodules: [], hidden: [], repository: undefined, git: undefined };
  if (!untracked) return { ...nothing, status: emptyStatus() };
  const git = transaction.inFolder("sha1", locate(job.root, prefix))
    .with({ config: folderRules(transaction) });
  return { ...nothing, status: await readStatus(git, { untracked, budget }) };
}

/** The configuration that makes git ignore what we leave out of a folder without git. */
export function folderRules(scratch: Scratch): Record<string, string> {
  const path = scratch.temporaryPath();
  Deno.writeTextFileSync(path, ignoreRules(), { mode: 0o600 });
  return { "core.excludesFile": path };
}

function onPrivateIndex(
  git: Git,
  { layout, job, path }: { layout: Layout; job: Job; path: string },
): Git {
  // Git writes trees when it expands or collapses a sparse index.
  const objects = isEnabled(layout, "core.sparsecheckout") && {
    GIT_OBJECT_DIRECTORY: job.transaction.objectFolder(),
    ...alternates([`${layout.commonDir}/objects`]),
  };
  return git.with({
    env: { GIT_INDEX_FILE: path, ...objects },
    config: { ...!job.runFilters && filtersOff(layout), "core.sharedRepository": "0600" },
  });
}
