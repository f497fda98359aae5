import { GitFailure } from "../git/git.ts";
import { displayPath, type GitPath, nativePath, outside } from "../git/git_path.ts";
import { mainRemote, openRepository, type Repository } from "../git/repository.ts";
import { Failure } from "../system/failure.ts";
import { isFolder, listNames } from "../system/files.ts";
import { Budget } from "./budget.ts";
import { findChanges, findFiles, type Search } from "./find_changes.ts";
import { saveLfsObjects } from "./lfs.ts";
import type { Limits } from "../store/limits.ts";
import { operationCommits, readOperation } from "../git/operation.ts";
import { readChanges } from "./read_changes.ts";
import { saveHistory } from "./save_history.ts";
import { isOwnFolder, ownFolderIn, reasonToNarrow } from "./scope.ts";
import {
  emptyRepository,
  type RepositorySnapshot,
  type Skip,
  type Snapshot,
} from "../snapshot/snapshot.ts";
import type { Workbench } from "../store/workbench.ts";

/** Options of {@linkcode capture}. */
export interface CaptureOptions {
  bench: Workbench;
  limits: Limits;
  /** Nobody asked for this save, so a large or personal folder is not taken whole. */
  automatic?: boolean;
  /** The files to take where a folder is not taken whole. */
  edited?: () => GitPath[] | Promise<GitPath[]>;
  /** Files to hold byte for byte even if they are unchanged or ignored. */
  pin?: Iterable<GitPath>;
  /** Lets git run the repository's filters to tell what changed. Never for a hook. */
  runFilters?: boolean;
  /** Leaves commits out, for a snapshot that is only compared and never kept. */
  withoutHistory?: boolean;
  /** An earlier snapshot, to spare working out the same history again. */
  previous?: Snapshot | undefined;
}

/** A snapshot, and the repositories that it was taken from, by prefix. */
export interface Capture {
  root: string;
  snapshot: Snapshot;
  repositories: Map<GitPath, Repository>;
}

interface Job extends CaptureOptions, Pick<Search, "budget" | "named"> {
  root: string;
  narrow: boolean;
  parts: RepositorySnapshot[];
  skipped: Skip[][];
  repositories: Map<GitPath, Repository>;
}

const ATTEMPTS = 3;
const NESTED_AT_ONCE = 4;

/** Reads a worktree exactly, with the repositories nested in it, and changes nothing there. */
export async function capture(root: string, options: CaptureOptions): Promise<Capture> {
  if (isOwnFolder(root)) {
    throw new Failure(`Cannot save ${root}: it is specweave's own folder`, {
      hint: "Run the command in a project",
    });
  }
  for (let attempt = 1;; attempt++) {
    try {
      return await captureOnce(root, options);
    } catch (error) {
      // Git fails on a file that changes or vanishes while it is read.
      if (!(error instanceof GitFailure) || attempt === ATTEMPTS) throw error;
    }
  }
}

/** What {@linkcode capture} would give for an empty folder. */
export function emptyCapture(root: string): Capture {
  const top = emptyRepository({ prefix: "", format: "sha1" });
  return {
    root,
    snapshot: { repositories: [top], skipped: [], partial: false },
    repositories: new Map(),
  };
}

async function captureOnce(root: string, options: CaptureOptions): Promise<Capture> {
  const { automatic = false, edited, pin = [], limits } = options;
  const repository = await openRepository(root);
  const why = reasonToNarrow(root, { hasGit: repository !== undefined, automatic });
  const job: Job = {
    ...options,
    root,
    narrow: why !== undefined,
    budget: new Budget(limits),
    named: new Map([
      ...Array.from(pin, (path) => [path, { pinned: true }] as const),
      ...(why && await edited?.() || []).map((path) => [path, { pinned: false }] as const),
    ] as [GitPath, { pinned: boolean }][]),
    parts: [],
    skipped: why
      ? [[{ path: "", reason: `${why}: untracked files are saved only once edited` }]]
      : [],
    repositories: new Map(),
  };
  await captureRepository("", { repository, job });
  const [top, ...nested] = job.parts.sort((a, b) => a.prefix < b.prefix ? -1 : 1);
  const skipped = job.skipped.flat().sort((a, b) => a.path < b.path ? -1 : 1);
  const snapshot: Snapshot = { repositories: [top!, ...nested], skipped, partial: job.narrow };
  return { root, snapshot, repositories: job.repositories };
}

async function captureRepository(
  prefix: GitPath,
  { repository, job }: { repository: Repository | undefined; job: Job },
): Promise<void> {
  const { bench, budget, runFilters = false } = job;
  const root = repository?.root ?? `${job.root}/${displayPath(prefix)}`;
  const format = repository?.format ?? "sha1";
  const named = new Map(
    [...job.named].filter(([path]) => path.startsWith(prefix))
      .map(([path, how]) => [path.slice(prefix.length), how]),
  );
  const search = { bench, budget, named, runFilters, untracked: !job.narrow || prefix !== "" };
  const findings = await (repository ? findChanges(repository, search) : findFiles(root, search));
  // A named path in a nested repository belongs to that one.
  const isOurs = outside([...ownFolderIn(root), ...findings.nested]);
  for (const path of findings.changes.keys().filter((path) => !isOurs(path))) {
    if (findings.changes.get(path)!.staged) continue;
    findings.changes.delete(path);
    findings.toRead.delete(path);
  }
  const changes = await readChanges(findings, { root, format, repository, bench, budget });
  const part = { ...emptyRepository({ prefix, format }), changes };
  if (repository) {
    const { skipped, ...state } = await gitState(repository, { part, job });
    Object.assign(part, state);
    findings.skipped.push(...skipped);
    job.repositories.set(prefix, repository);
  }
  job.parts.push(part);
  job.skipped.push(findings.skipped.map((skip) => ({ ...skip, path: prefix + skip.path })));

  const waiting = findings.nested.values().filter(outside(ownFolderIn(root)));
  await Promise.all(Array.from({ length: NESTED_AT_ONCE }, async () => {
    for (const path of waiting) {
      const reason = await captureNested(prefix + path, { parent: repository, job });
      if (reason) job.skipped.push([{ path: prefix + path, reason }]);
    }
  }));
}

/** Captures a nested repository, or gives the reason why not; it never stops the rest. */
async function captureNested(
  prefix: GitPath,
  { parent, job }: { parent: Repository | undefined; job: Job },
): Promise<string | undefined> {
  if (nativePath(prefix) === undefined) return "a repository whose name is not UTF-8";
  const root = `${job.root}/${displayPath(prefix.slice(0, -1))}`;
  // A submodule that was never checked out.
  if (!isFolder(root) || Deno.lstatSync(root).isSymlink || listNames(root).length === 0) return;
  try {
    const repository = await openRepository(root);
    if (parent && repository?.commonDir === parent.commonDir) {
      return "another worktree of this repository, with checkpoints of its own";
    }
    await captureRepository(prefix, { repository, job });
  } catch (error) {
    if (!(error instanceof GitFailure) || /No space left/.test(error.stderr)) throw error;
    return error.message;
  }
}

async function gitState(
  repository: Repository,
  { part, job }: { part: RepositorySnapshot; job: Job },
) {
  const { head, branch, gitDir, config } = repository;
  const { bench, budget } = job;
  const operation = readOperation(gitDir);
  const remote = config.get(`remote.${mainRemote(repository)}.url`)
    ?.replace(/^(https?:\/\/)[^/]*@/, "$1").replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, "$1@");
  const state = { git: true, head, branch, remote, operation };
  if (job.withoutHistory) return { ...state, skipped: [] };
  const previous = job.previous?.repositories.find(({ prefix }) => prefix === part.prefix);
  const { history, shortfall } = await saveHistory(repository, {
    alsoTips: operationCommits(operation),
    previous: previous?.history,
    bench,
    budget,
  });
  const { lfs, skipped } = await saveLfsObjects(repository, {
    history,
    changes: part.changes,
    previous: previous?.lfs,
    bench,
    budget,
  });
  if (shortfall) skipped.push({ path: ".git", reason: shortfall });
  return { ...state, history, lfs, skipped };
}
