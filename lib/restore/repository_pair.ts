import type { Capture } from "../capture/capture.ts";
import { commonDirOf } from "../git/find_worktree.ts";
import type { Git } from "../git/git.ts";
import { asLines, displayPath, type GitPath } from "../git/git_path.ts";
import { describeObjects, readObjects } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import { emptyRepository, locate, partAt, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import { decode } from "../system/bytes.ts";
import { exists, readText } from "../system/files.ts";
import { resolvePath } from "../tools/shell/paths.ts";

/** One repository as it is and as it was saved. */
export interface RepositoryPair {
  prefix: GitPath;
  current: RepositorySnapshot;
  saved: RepositorySnapshot;
  /** Absent where there is no repository now. */
  repository: Repository | undefined;
  /** False where a `.git` is there that the saved commits cannot go into, such as a damaged one. */
  canUseGit: boolean;
  /** Its index marks files as unchanged or as not on disk. */
  hasHiddenFiles: boolean;
  /** Reads the objects of both. */
  reader: Git;
  /** All that it reads from, for a git of the repository's own. */
  objectFolders: string[];
  /** Commits whose parents are not to be had. */
  shallow: string[];
  /** Whether the saved commits have all that they build on. */
  hasBase: boolean;
}

/** Where objects may come from besides the store and the repository itself. */
export interface ObjectSources {
  /** Object folders, such as a fetch that has not been accepted yet. */
  objectFolders?: string[] | undefined;
  /** Other checkouts that can lend their commits to a repository that has to be made anew. */
  lenders?: string[] | undefined;
}

/** Pairs a saved repository with what stands in its place now. */
export async function pairUp(
  saved: RepositorySnapshot,
  { captured, lenders = [], ...sources }: ObjectSources & { captured: Capture },
): Promise<RepositoryPair> {
  const { prefix, format, history, others } = saved;
  const { transaction } = captured.job;
  const repository = captured.repositories.get(prefix);
  const current = partAt(captured.snapshot, prefix) ?? emptyRepository(saved);
  const canUseGit = repository
    ? repository.format === format
    : !saved.git || !exists(`${locate(captured.root, prefix)}/.git`);
  const own = repository
    ? [repository.commonDir]
    : lendingGitDirs(saved, [captured.root, ...lenders]);
  const gitDirs = canUseGit ? own : [];
  const borrowed = [...gitDirs.map((dir) => `${dir}/objects`), ...sources.objectFolders ?? []];
  const plain = transaction.reader(format, borrowed);
  const edges = gitDirs.flatMap((dir) => readText(`${dir}/shallow`)?.match(/\w+/g) ?? []);
  const savedEdges = [...history?.shallow ?? [], ...others?.shallow ?? []];
  // The repository's own edges hold even if their parents are at hand elsewhere: it still lacks them.
  const shallow = [
    ...new Set([
      ...repository ? edges : [],
      ...await withMissingParents(plain, [...edges, ...savedEdges]),
    ]),
  ];
  const shallowFile = transaction.temporaryPath();
  if (shallow.length > 0) Deno.writeTextFileSync(shallowFile, asLines(shallow), { mode: 0o600 });
  const needed = new Set(
    saved.head === current.head ? [] : history?.bases ?? [saved.head ?? []].flat(),
  );
  return {
    prefix,
    current,
    saved,
    repository,
    canUseGit,
    hasHiddenFiles: captured.hidesFiles.has(prefix),
    reader: plain.with({ env: { GIT_SHALLOW_FILE: shallowFile } }),
    objectFolders: [...borrowed, ...transaction.storedObjects(format)],
    shallow,
    hasBase: (await describeObjects(plain, needed)).size === needed.size,
  };
}

/** Git folders on this machine that may hold the commits that the saved ones build on. */
function lendingGitDirs({ prefix, remote, git }: RepositorySnapshot, roots: string[]): string[] {
  if (!git) return [];
  const name = displayPath(prefix).slice(0, -1);
  const folders = roots.flatMap((root) => {
    const local = remote && resolvePath(locate(root, prefix), remote.replace(/^file:\/\//, ""));
    const own = [commonDirOf(locate(root, prefix)), `${root}/.git/modules/${name}`];
    return [...own, ...local ? [local, `${local}/.git`] : []];
  });
  return [...new Set(folders)].filter((folder) => exists(`${folder}/objects`));
}

async function withMissingParents(git: Git, candidates: string[]): Promise<string[]> {
  const parents = new Map<string, string[]>();
  for await (const [oid, commit] of readObjects(git, [...new Set(candidates)])) {
    parents.set(oid, decode(commit).split("\n\n")[0]!.match(/(?<=^parent )\w+/gm) ?? []);
  }
  const known = await describeObjects(git, [...parents.values()].flat());
  return [...parents].filter(([, own]) => own.some((parent) => !known.has(parent))).map(([oid]) =>
    oid
  );
}
