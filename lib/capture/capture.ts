import { isGenerated } from "./generated.ts";
import { GitFailure } from "../git/git.ts";
import { byPath, type GitPath } from "../git/git_path.ts";
import { isDamage, type Repository } from "../git/repository.ts";
import { blobsOf, emptySnapshot, type Skip, type Snapshot } from "../snapshot/snapshot.ts";
import { Failure } from "../system/failure.ts";
import { isAbsolutePath } from "../system/home.ts";
import { Budget } from "./budget.ts";
import { cachedLayout, captureRepository } from "./capture_repository.ts";
import { checkoutStamp } from "./checkout_stamp.ts";
import { FileReader } from "./file_reader.ts";
import type { CaptureOptions, Job } from "./job.ts";
import { PrivateFiles } from "./private_files.ts";
import { noteSameWork, restOf } from "./same_work.ts";
import { type CaptureCache, emptyCache, type RepositoryCache } from "./save_cache.ts";
import { isOwnFolder, reasonToNarrow } from "./scope.ts";

/** A snapshot, and what it was taken from. */
export interface Capture {
  /** Where the worktree's files are. */
  root: string;
  snapshot: Snapshot;
  /** By prefix. */
  repositories: Map<GitPath, Repository>;
  /** The folder does not exist. */
  isGone?: boolean;
  /** Only with `mayRepeat`: all is as at the last save, and `snapshot` lacks its changes. */
  isAsBefore?: boolean;
  /** Why git cannot use the worktree's `.git`, if it is damaged. */
  damage?: string | undefined;
  /** The prefixes of those whose index marks files as unchanged or as not on disk. */
  hidesFiles: Set<GitPath>;
  /** What git ignores, as files and as folders that end in `/`. */
  ignored: GitPath[];
  /** Worktrees that lie in a target. Their files are not in the snapshot. */
  worktreesInTargets: string[];
  /** Its `next` is the cache for the next save. */
  job: Job;
}

const ATTEMPTS = 3;

/** Reads a worktree exactly, with the repositories nested in it, and changes nothing there. It does not flush. */
export async function capture(worktree: string, options: CaptureOptions): Promise<Capture> {
  if (isOwnFolder(worktree)) {
    throw new Failure(`Cannot save ${worktree}: it is specweave's own folder`, {
      hint: "Run the command in a project",
    });
  }
  const { signal } = options.transaction.options;
  let damage: string | undefined;
  for (let attempt = 1;; attempt++) {
    try {
      const previous = options.cache?.repositories[""];
      const layout = damage ? undefined : await cachedLayout(worktree, { previous, signal });
      const before = layout && await checkoutStamp(layout.value, options);
      const job = startJob(layout?.value.root ?? worktree, options);
      const captured = await captureOnce(job, { layout, damage });
      // Files from before and after a `git checkout` would make a state that never existed.
      const isStill = before === (layout && await checkoutStamp(layout.value, options));
      if (!isStill && attempt < ATTEMPTS) continue;
      if (captured.isAsBefore) {
        if (isStill && await restOf(captured.snapshot) === job.previous.sameWork!.rest) {
          return captured;
        }
        return await capture(worktree, { ...options, mayRepeat: false });
      }
      if (!isStill) {
        const reason = "git kept changing the checkout, so the files may be from different moments";
        captured.snapshot.skipped.push({ path: ".git/index", reason });
      }
      return captured;
    } catch (error) {
      // The files matter most when `.git` is damaged, so they are then saved as a plain folder's.
      if (isDamage(error) && !damage && attempt > 1) damage = error.message;
      // Git fails on a file that changes or vanishes while it is read.
      else if (!(error instanceof GitFailure) || attempt >= ATTEMPTS) throw error;
    }
  }
}

/** Only private copies of the targets, for when there is no time to ask git anything. */
export async function captureTargets(worktree: string, options: CaptureOptions): Promise<Capture> {
  const captured = emptyCapture(worktree, {
    ...options,
    copied: options.targets,
    mayGitHang: true,
  });
  const found = new PrivateFiles(captured.job);
  await found.readCopies();
  const result = found.result();
  const skipped = [
    { path: "", reason: "there was time only for the call's targets" },
    ...result.skipped,
  ];
  return { ...captured, snapshot: { ...captured.snapshot, ...result, skipped, partial: true } };
}

/** What {@linkcode capture} would give for an empty folder. */
export function emptyCapture(root: string, options: CaptureOptions): Capture {
  const job = startJob(root, options);
  return {
    root,
    snapshot: emptySnapshot(),
    repositories: new Map(),
    hidesFiles: new Set(),
    ignored: [],
    worktreesInTargets: [],
    job,
  };
}

function startJob(root: string, options: CaptureOptions): Job {
  const { transaction, limits, deadline = Infinity, mayGitHang = false } = options;
  const previous = options.cache ?? emptyCache();
  for (const oid of previous.blobs) transaction.stored.add(oid);
  const files = new FileReader(root, {
    transaction,
    previous: previous.files,
    deadline,
    mayGitHang,
  });
  const next = { ...emptyCache(), files: files.held };
  return { ...options, root, budget: new Budget(limits), files, previous, next };
}

async function captureOnce(
  job: Job,
  { layout, damage }: { layout: RepositoryCache["layout"]; damage: string | undefined },
): Promise<Capture> {
  const privateFiles = new PrivateFiles(job);
  await privateFiles.readCopies();
  const why = reasonToNarrow(job, {
    hasGit: layout !== undefined,
    isDamaged: damage !== undefined,
  });
  const only = why ? await namedFiles(job) : undefined;
  const parts = (await captureRepository(layout, { job, prefix: "", only }))
    .sort((a, b) => a.snapshot.prefix < b.snapshot.prefix ? -1 : 1);
  const ignored = parts.flatMap(({ ignored }) => ignored);
  await privateFiles.readIgnored(ignored.filter((path) => !isGenerated(path)), {
    isPartial: only !== undefined,
  });
  job.files.forgetAhead();
  const found = privateFiles.result();
  const skipped: Skip[] = [...parts.flatMap(({ skipped }) => skipped), ...found.skipped];
  if (why) skipped.push({ path: "", reason: `${why}: untracked files are saved only once edited` });
  if (damage) skipped.push({ path: ".git", reason: `it is damaged (${damage})` });
  const [top, ...nested] = parts.map(({ snapshot }) => snapshot);
  const snapshot: Snapshot = {
    repositories: [top!, ...nested],
    private: found.private,
    skipped: skipped.sort(byPath),
    partial: only !== undefined,
  };
  const { fingerprint, isSameWork } = parts[0]!;
  job.next = isSameWork
    ? { ...job.previous, repositories: job.next.repositories, crowded: job.next.crowded }
    : await cacheAfter(snapshot, { job, fingerprint });
  const repositories = new Map(
    parts.flatMap(({ snapshot, repository }) => repository ? [[snapshot.prefix, repository]] : []),
  );
  const hidesFiles = new Set(
    parts.filter((part) => part.hidesFiles).map(({ snapshot }) => snapshot.prefix),
  );
  return {
    root: job.root,
    snapshot,
    repositories,
    isAsBefore: isSameWork,
    damage,
    hidesFiles,
    ignored,
    worktreesInTargets: privateFiles.worktrees,
    job,
  };
}

async function cacheAfter(
  snapshot: Snapshot,
  { job, fingerprint }: { job: Job; fingerprint: string | undefined },
): Promise<CaptureCache> {
  const ofFiles = new Set(Object.values(job.next.files).map(([, oid]) => oid));
  return {
    ...job.next,
    blobs: snapshot.repositories.flatMap((part) => [...blobsOf(part).difference(ofFiles)]),
    isPartial: snapshot.partial,
    private: snapshot.private.map(({ path }) => path),
    sameWork: await noteSameWork(snapshot, { fingerprint, job }),
  };
}

/** The files that a session has edited: those that the caller names, and those of the last save. */
async function namedFiles({ previous, edited = [] }: Job): Promise<GitPath[]> {
  const named = typeof edited === "function" ? await edited() : edited;
  const earlier = new Set(Object.keys(previous.files)).difference(new Set(previous.private));
  return [...earlier.union(new Set(named))].filter((path) => !isAbsolutePath(path));
}
