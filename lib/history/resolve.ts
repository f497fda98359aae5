import { describeObjects } from "../git/objects.ts";
import { openRepository } from "../git/repository.ts";
import { Failure } from "../system/failure.ts";
import { exists } from "../system/files.ts";
import { tildePath } from "../system/home.ts";
import { checkpointById, latestOf, listCheckpoints } from "./history.ts";
import { tryReadManifest } from "./manifest.ts";
import type { Receipt } from "./receipt.ts";

/**
 * The checkpoint that an id prefix, or `latest`, means in a worktree. Where none holds work, there is
 * no `latest`, except that the newest will do `toLookAt`.
 */
export async function resolveCheckpoint(
  id: string,
  { worktree, toLookAt }: { worktree: string; toLookAt?: boolean },
): Promise<Receipt> {
  if (id !== "latest") return checkpointById(id);
  const own = listCheckpoints(worktree);
  const latest = latestOf(own) ?? await latestLeftBehind(worktree) ??
    (toLookAt ? own[0] : undefined);
  if (latest) return latest;
  if (own.length > 0) {
    throw new Failure(
      `Cannot choose a checkpoint of ${
        tildePath(worktree)
      }: none holds uncommitted or unpushed work`,
      {
        hint: "Name one from `specweave checkpoint list`",
      },
    );
  }
  throw new Failure(`Cannot find a checkpoint of ${tildePath(worktree)}: it has none`, {
    hint: "See those of other folders with `specweave checkpoint list --all`",
  });
}

/** Whether a checkpoint's own worktree is gone and `worktree` is a clone of the same repository. */
export async function isHeirOf(receipt: Receipt, worktree: string): Promise<boolean> {
  if (exists(`${receipt.cwd}/.git`)) return false;
  const saved = (await tryReadManifest(receipt))?.snapshot.repositories[0];
  const repository = saved?.git ? await openRepository(worktree) : undefined;
  if (!saved || !repository) return false;
  const isSavedRemote = ([key, url]: [string, string]) =>
    /^remote\..+\.url$/.test(key) && url === saved.remote;
  if (repository.config.entries().some(isSavedRemote)) return true;
  const commits = [...saved.history?.bases ?? [], ...saved.history?.tips ?? []];
  return (await describeObjects(repository.git, commits)).size > 0;
}

/** For a repository that was deleted and cloned to another place. */
async function latestLeftBehind(worktree: string): Promise<Receipt | undefined> {
  for (const receipts of Map.groupBy(listCheckpoints(), ({ cwd }) => cwd).values()) {
    const latest = latestOf(receipts);
    if (latest && await isHeirOf(latest, worktree)) return latest;
  }
}
