import type { Git } from "../../git/git.ts";
import { describeObjects } from "../../git/objects.ts";
import type { RepositorySnapshot } from "../../snapshot/snapshot.ts";
import { exists } from "../../system/files.ts";
import type { WorktreeHistory } from "../worktree_history.ts";
import { orNothing } from "./read_texts.ts";

/** The tips that a snapshot names: HEAD, its operation's commits, the other branches and the stashes. */
export function tipsOf({ head, history, others }: RepositorySnapshot): string[] {
  return [...new Set([head ?? [], history?.tips ?? [], others?.tips ?? []].flat())];
}

/** The commits that the repository's refs name now, newest first; none if it is gone. */
export async function presentRefs(
  part: RepositorySnapshot,
  history: WorktreeHistory,
): Promise<string[]> {
  const list = [
    "for-each-ref",
    "--sort=-committerdate",
    "--format=%(objectname)",
    "refs/heads",
    "refs/remotes",
    "refs/tags",
  ];
  return [...new Set(await ownGit(part, history)?.lines(list).catch(orNothing))];
}

/** Whether the repository itself has one of the objects, be it only in a reflog. */
export async function hasAnyOf(
  objects: string[],
  { part, history }: { part: RepositorySnapshot; history: WorktreeHistory },
): Promise<boolean> {
  const git = ownGit(part, history)?.with({ env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: undefined } });
  return git !== undefined && (await describeObjects(git, objects)).size > 0;
}

/** Those of some blobs that HEAD's commit has under any name, as it has the content of a backup copy. */
export async function blobsInHead(
  blobs: string[],
  { part, history }: { part: RepositorySnapshot; history: WorktreeHistory },
): Promise<Set<string>> {
  // Mostly the repository has none of them, and no tree needs reading.
  if (!part.head || !await hasAnyOf(blobs, { part, history })) return new Set();
  const entries = await history.reader(part).records(["ls-tree", "-r", "-z", part.head]).catch(
    orNothing,
  );
  const oids = entries.values().map((entry) => entry.split(/[ \t]/, 3)[2]!);
  return new Set(blobs).intersection(new Set(oids));
}

/** The commits in which work would count as kept, the likeliest first. */
export async function keptCommits(
  part: RepositorySnapshot,
  history: WorktreeHistory,
): Promise<string[]> {
  // A stash has the index and the untracked files in two more parents.
  const stashed = part.others?.stashes.flatMap(({ oid }) => [oid, `${oid}^2`, `${oid}^3`]) ?? [];
  return [
    ...new Set([part.head ?? [], stashed, await presentRefs(part, history), tipsOf(part)].flat()),
  ];
}

function ownGit(part: RepositorySnapshot, history: WorktreeHistory): Git | undefined {
  const gitDir = history.gitDirs(part).find((folder) => exists(`${folder}/HEAD`));
  if (gitDir) return history.reader(part).with({ env: { GIT_DIR: gitDir } });
}
