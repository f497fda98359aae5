import type { GitPath } from "../git/git_path.ts";
import { operationCommits, readOperation } from "../git/operation.ts";
import { isPartialClone, mainRemote, type Repository } from "../git/repository.ts";
import type { Change, RepositorySnapshot, Skip } from "../snapshot/snapshot.ts";
import { foldersFrom } from "../system/files.ts";
import { settledStamp } from "../system/stamp.ts";
import type { Job } from "./job.ts";
import { saveLfsObjects, usesLfs } from "./lfs.ts";
import type { SavedRefs } from "./save_cache.ts";

type GitState = Omit<RepositorySnapshot, "prefix" | "format" | "changes">;

/** All of a repository's snapshot but its files: HEAD, commits, other refs and LFS content. */
export async function readGitState(
  repository: Repository,
  { job, prefix, changes }: { job: Job; prefix: GitPath; changes: Change[] },
): Promise<{ state: GitState; skipped: Skip[] }> {
  const { head, branch, config } = repository;
  const operation = await readOperation(repository);
  const remote = config[`remote.${mainRemote(repository)}.url`];
  const state: GitState = { git: true, head, branch, remote, operation, lfs: {} };
  if (isPartialClone(repository)) state.isPartial = true;
  if (job.commits === "none") return { state, skipped: [] };
  const tips = [...new Set([head ?? [], operationCommits(operation)].flat())];
  const { history, others, shortfalls } = await currentRefs(repository, { job, prefix, tips });
  const reasons = Object.values(shortfalls).filter((reason) => reason !== undefined);
  const { lfs, skipped } = usesLfs(repository)
    ? await saveLfsObjects(repository, { job, prefix, history, changes })
    : { lfs: {}, skipped: [] };
  return {
    state: { ...state, history, others, lfs },
    skipped: [...skipped, ...reasons.slice(0, 1).map((reason) => ({ path: ".git", reason }))],
  };
}

/** While no file or folder that holds refs has changed, this starts no git. */
async function currentRefs(
  repository: Repository,
  { job, prefix, tips }: { job: Job; prefix: GitPath; tips: string[] },
): Promise<SavedRefs> {
  const { commonDir, branch } = repository;
  // A ref is written by a rename, which changes the time of its folder.
  const files = ["packed-refs", "shallow", "refs", "logs/refs/stash", "reftable/tables.list"];
  const stampOf = (folders: string[]) => {
    const stamp = settledStamp([...files, ...folders].map((name) => `${commonDir}/${name}`));
    return stamp && `${job.commits ?? "unpushed"} ${job.budget.tooMuch} ${stamp}`;
  };
  let refs = job.previous.repositories[prefix]?.refs;
  const isCurrent = refs?.stamp && refs.stamp === stampOf(refs.value.folders) &&
    refs.value.tips.join() === tips.join() && refs.value.branch === branch;
  if (!refs || !isCurrent) {
    const folders = ["refs/heads", "refs/remotes"].flatMap((name) => foldersFrom(commonDir, name));
    const stamp = stampOf(folders);
    const { saveRefs } = await import("./save_refs.ts");
    const saved = await saveRefs(repository, { job, tips, previous: refs?.value });
    refs = { stamp, value: { ...saved, folders, tips, branch } };
  }
  job.next.repositories[prefix]!.refs = refs;
  return refs.value;
}
