import { GitFailure } from "../git/git.ts";
import { type GitPath, nativePath, outside } from "../git/git_path.ts";
import { isDamage, type Layout, readLayout, type Repository } from "../git/repository.ts";
import {
  emptyRepository,
  locate,
  type RepositorySnapshot,
  type Skip,
} from "../snapshot/snapshot.ts";
import { exists, isFolder, isUnwritable, listNames } from "../system/files.ts";
import { settledStamp } from "../system/stamp.ts";
import { findChanges } from "./find_changes.ts";
import { readGitState } from "./git_state.ts";
import type { Job } from "./job.ts";
import { readChanges } from "./read_changes.ts";
import { emptyStatus } from "./read_status.ts";
import { fingerprintOf, hasSameWork } from "./same_work.ts";
import type { RepositoryCache } from "./save_cache.ts";
import { ownFolderIn } from "./scope.ts";
import { surveyFolder, surveyRepository } from "./survey.ts";

/** One repository as it was captured. Paths outside `snapshot` start at the top of the worktree. */
export interface CapturedPart {
  snapshot: RepositorySnapshot;
  repository: Repository | undefined;
  hidesFiles: boolean;
  ignored: GitPath[];
  skipped: Skip[];
  fingerprint: string | undefined;
  /** Its changes are those of the last save, and are left out of `snapshot`. */
  isSameWork: boolean;
}

/** Which repository to capture. */
interface Place {
  job: Job;
  prefix: GitPath;
  /** Where a folder is not taken whole, the untracked files to take. */
  only?: GitPath[] | undefined;
}

const NESTED_AT_ONCE = 4;

/** A repository's layout, from the cache while none of its sources has changed. */
export async function cachedLayout(
  folder: string,
  { previous, signal }: { previous: RepositoryCache | undefined; signal: AbortSignal | undefined },
): Promise<RepositoryCache["layout"]> {
  if (!exists(`${folder}/.git`)) return;
  const stampOf = ({ sources, gitDir }: Layout) => {
    const stamp = exists(`${gitDir}/HEAD`) ? settledStamp(sources) : undefined;
    return stamp && `${folder} ${Deno.env.get("GIT_CONFIG_GLOBAL")} ${stamp}`;
  };
  const cached = previous?.layout;
  if (cached?.stamp && cached.stamp === stampOf(cached.value)) return cached;
  const value = await readLayout(folder, signal);
  return value && { stamp: stampOf(value), value };
}

/** Captures a repository, or without a layout a plain folder, and then those nested in it. */
export async function captureRepository(
  layout: RepositoryCache["layout"],
  { job, prefix, only }: Place,
): Promise<CapturedPart[]> {
  job.next.repositories[prefix] = { layout };
  const part = { job, prefix, untracked: !only };
  const survey = await (layout ? surveyRepository(layout.value, part) : surveyFolder(part));
  const { repository } = survey;
  const format = repository?.format ?? "sha1";
  const fingerprint = prefix === "" ? await fingerprintOf(survey, job) : undefined;
  const isSameWork = await hasSameWork(fingerprint, job);
  if (isSameWork) survey.status = { ...emptyStatus(), ignored: survey.status.ignored };
  const findings = await findChanges(survey, { job, prefix, named: only ?? [] });
  const ownFolder = ownFolderIn(locate(job.root, prefix));
  // A named path in a nested repository belongs to that one.
  const isOurs = outside([...ownFolder, ...findings.nested]);
  for (const [path, { staged }] of findings.changes) {
    if (staged || isOurs(path)) continue;
    findings.changes.delete(path);
    findings.toRead.delete(path);
  }
  const changes = await readChanges(findings, { job, prefix, format, repository });
  const { state, skipped = [] } = repository
    ? await readGitState(repository, { job, prefix, changes })
    : {};
  const captured: CapturedPart = {
    snapshot: { ...emptyRepository({ prefix, format }), ...state, changes },
    repository,
    fingerprint,
    isSameWork,
    hidesFiles: survey.hidden.length > 0,
    ignored: survey.status.ignored.filter(isOurs).map((path) => prefix + path),
    skipped: [...findings.skipped, ...skipped].map((skip) => ({
      ...skip,
      path: prefix + skip.path,
    })),
  };
  const parts = [captured];
  const waiting = findings.nested.values().filter(outside(ownFolder)).map((path) => prefix + path);
  await Promise.all(Array.from({ length: NESTED_AT_ONCE }, async () => {
    for (const path of waiting) {
      const nested = await captureNested(repository, { job, prefix: path });
      if ("reason" in nested) captured.skipped.push({ path, ...nested });
      else parts.push(...nested);
    }
  }));
  return parts;
}

/** Captures a nested repository, or gives the reason why not; it never stops the rest. */
async function captureNested(
  parent: Repository | undefined,
  { job, prefix }: Place,
): Promise<CapturedPart[] | { reason: string }> {
  if (nativePath(prefix) === undefined) return { reason: "a repository whose name is not UTF-8" };
  const folder = locate(job.root, prefix);
  // A submodule that was never checked out.
  if (!isFolder(folder) || Deno.lstatSync(folder).isSymlink || listNames(folder).length === 0) {
    return [];
  }
  try {
    const { signal } = job.transaction.options;
    const layout = await cachedLayout(folder, {
      previous: job.previous.repositories[prefix],
      signal,
    })
      .catch((error) => isDamage(error) ? undefined : Promise.reject(error));
    if (parent && layout?.value.commonDir === parent.commonDir) {
      return { reason: "another worktree of this repository, with checkpoints of its own" };
    }
    if (layout && layout.value.root !== folder) {
      return { reason: "a repository whose files are elsewhere" };
    }
    return await captureRepository(layout, { job, prefix });
  } catch (error) {
    if (!(error instanceof GitFailure) || isUnwritable(error)) throw error;
    return { reason: error.message };
  }
}
