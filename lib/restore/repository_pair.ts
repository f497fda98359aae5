import { resolve } from "node:path";
import type { Git } from "../git/git.ts";
import { asLines, displayPath, type GitPath } from "../git/git_path.ts";
import { describeObjects, readObjects } from "../git/objects.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { Capture } from "../capture/capture.ts";
import { emptyRepository, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import type { Workbench } from "../store/workbench.ts";
import { exists, readText } from "../system/files.ts";

/** One repository as it is and as it was saved. */
export interface RepositoryPair {
  prefix: GitPath;
  current: RepositorySnapshot;
  saved: RepositorySnapshot;
  /** Absent where there is no repository now. */
  repository: Repository | undefined;
  /** Reads the objects of both. */
  reader: Git;
  objectFolders: string[];
  /** Commits whose parents are not to be had. */
  shallow: string[];
  /** Whether the saved commits have all that they build on. */
  hasBase: boolean;
}

/** Where objects may come from besides the store and the repository itself. */
export interface ObjectSources {
  bench: Workbench;
  /** Object folders, such as a fetch that has not been accepted yet. */
  objectFolders?: string[];
  /** Other checkouts that can lend their commits to a repository that has to be made anew. */
  lenders?: string[];
}

/** Pairs a saved repository with what stands in its place now. */
export async function pairUp(
  saved: RepositorySnapshot,
  { captured, bench, lenders = [], ...sources }: ObjectSources & { captured: Capture },
): Promise<RepositoryPair> {
  const { prefix, format, history } = saved;
  const repository = captured.repositories.get(prefix);
  const current = captured.snapshot.repositories.find((part) => part.prefix === prefix);
  const gitDirs = repository
    ? [repository.commonDir]
    : await lendingGitDirs(saved, { captured, lenders });
  const objectFolders = [...gitDirs.map((dir) => `${dir}/objects`), ...sources.objectFolders ?? []];
  const plain = bench.reader(format, objectFolders);
  const edges = gitDirs.flatMap((dir) => readText(`${dir}/shallow`)?.match(/\w+/g) ?? []);
  // The repository's own edges hold even if their parents are at hand elsewhere: it still lacks them.
  const shallow = [
    ...new Set([
      ...repository ? edges : [],
      ...await withMissingParents(plain, [...edges, ...history?.shallow ?? []]),
    ]),
  ];
  const shallowFile = bench.temporaryPath();
  if (shallow.length > 0) Deno.writeTextFileSync(shallowFile, asLines(shallow), { mode: 0o600 });
  const needed = new Set([...history?.bases ?? [], ...saved.head ? [saved.head] : []]);
  return {
    prefix,
    current: current ?? emptyRepository(saved),
    saved,
    repository,
    reader: plain.with({ env: { GIT_SHALLOW_FILE: shallowFile } }),
    objectFolders,
    shallow,
    hasBase: (await describeObjects(plain, needed)).size === needed.size,
  };
}

/** Git folders on this machine that may hold the commits that the saved ones build on. */
async function lendingGitDirs(
  { prefix, remote, git }: RepositorySnapshot,
  { captured, lenders }: { captured: Capture; lenders: string[] },
): Promise<string[]> {
  if (!git) return [];
  const name = displayPath(prefix).slice(0, -1);
  const folders: string[] = [];
  for (const root of [captured.root, ...lenders]) {
    const repository = await openRepository(resolve(root, name));
    folders.push(repository?.commonDir ?? `${root}/.git/modules/${name}`);
    const local = remote && resolve(root, name, remote.replace(/^file:\/\//, ""));
    if (local) folders.push(local, `${local}/.git`);
  }
  return [...new Set(folders)].filter((folder) => exists(`${folder}/objects`));
}

async function withMissingParents(git: Git, candidates: string[]): Promise<string[]> {
  const parents = new Map<string, string[]>();
  const present = [...(await describeObjects(git, candidates)).keys()];
  for await (const [oid, commit] of readObjects(git, present)) {
    parents.set(oid, commit.toString().split("\n\n")[0]!.match(/(?<=^parent )\w+/gm) ?? []);
  }
  const known = await describeObjects(git, [...parents.values()].flat());
  return present.filter((oid) => parents.get(oid)!.some((parent) => !known.has(parent)));
}
