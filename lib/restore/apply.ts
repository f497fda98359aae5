import { Buffer } from "node:buffer";
import type { Git } from "../git/git.ts";
import { displayPath, type GitPath, nativePath } from "../git/git_path.ts";
import { setEntries } from "../git/index_file.ts";
import { EMPTY_BLOB, EMPTY_TREE, type Entry, GITLINK } from "../git/objects.ts";
import { withCredentials } from "../git/remote.ts";
import { isEnabled, type Repository } from "../git/repository.ts";
import { lfsFile } from "../capture/lfs.ts";
import { writeOperation } from "../git/operation.ts";
import { alternates, type Workbench } from "../store/workbench.ts";
import { exists, listNames, remove } from "../system/files.ts";
import { IS_WINDOWS, upwardsFrom } from "../system/home.ts";
import { createRepository, importObjects, moveHead, updateIndex } from "./apply_repository.ts";
import type { Plan } from "./plan.ts";
import type { FileStep } from "./plan_files.ts";
import type { RepositoryPlan } from "./plan_repository.ts";

/**
 * Carries a plan out. HEAD moves before any file does, so that after a kill the same restore finds
 * the saved commit checked out and finishes the job.
 */
export async function applyPlan(plan: Plan, bench: Workbench): Promise<void> {
  const { root, steps, appends } = plan;
  const folderOf = ({ prefix }: RepositoryPlan) =>
    `${root}/${displayPath(prefix)}`.replace(/\/$/, "");
  const repositories = new Map<RepositoryPlan, Repository>();
  const prepare = async (part: RepositoryPlan, repository: Repository) => {
    await importObjects(part, repository);
    await restoreLfsObjects(part, { repository, bench });
    await moveHead(part, repository);
    repositories.set(part, repository);
  };
  for (const part of plan.repositories) {
    if (part.action === "update") await prepare(part, part.repository!);
  }
  await deleteFiles(steps.values().filter(({ to }) => !to).map(({ path }) => path).toArray(), {
    root,
    bench,
  });

  const writes = Map.groupBy(steps.values().filter(({ to }) => to), ({ pair }) => pair.prefix);
  for (const part of plan.repositories) {
    if (part.action === "remove") removeRepository(folderOf(part), root);
    if (part.action === "create") await prepare(part, await createRepository(part, folderOf(part)));
    const repository = repositories.get(part);
    await writeFiles(writes.get(part.prefix) ?? [], { part, repository, root, bench });
    if (!repository) continue;
    await makeSubmoduleFolders(part, { repository, bench });
    await updateIndex(part, repository);
    if (part.exact) writeOperation(repository.gitDir, part.saved.operation);
  }
  for (const [path, events] of appends) {
    Deno.writeFileSync(`${root}/${displayPath(path)}`, Buffer.from(events, "latin1"), {
      append: true,
    });
  }
}

/** Through git, which can name any file and also removes the folders that end up empty. */
async function deleteFiles(paths: GitPath[], { root, bench }: { root: string; bench: Workbench }) {
  if (paths.length === 0) return;
  const git = bench.inFolder("sha1", root);
  await setEntries(git, paths.map((path) => [path, { mode: "100644", oid: EMPTY_BLOB.sha1 }]));
  await git.run(["read-tree", "--reset", "-u", EMPTY_TREE.sha1]);
}

async function writeFiles(
  steps: FileStep[],
  options: {
    part: RepositoryPlan;
    repository: Repository | undefined;
    root: string;
    bench: Workbench;
  },
) {
  const { part: { prefix, reader, objectFolders }, repository, root, bench } = options;
  const { exact = [], attributes = [], filtered = [] } = Object.groupBy(
    steps,
    ({ path, to }) =>
      !to!.filtered || !repository
        ? "exact"
        : /(^|\/)\.gitattributes$/.test(path)
        ? "attributes"
        : "filtered",
  );
  const symlinks = String((repository && isEnabled(repository, "core.symlinks")) ?? true);
  const plain = reader.with({
    cwd: root,
    env: { GIT_WORK_TREE: root },
    config: { "core.symlinks": symlinks },
  });
  await checkOut(bench.withIndex(plain), exact.map(({ path, to }) => [path, to!]));
  for (const { path, to } of exact) {
    const name = to!.permissions !== undefined && !IS_WINDOWS && nativePath(path);
    if (name) Deno.chmodSync(`${root}/${name}`, to!.permissions!);
  }
  // The attributes say how to write the rest, so they go first. An LFS filter may have to download.
  for (const group of repository ? [attributes, filtered] : []) {
    const git = bench.withIndex(
      withCredentials(repository!.git).with({ env: alternates(objectFolders) }),
    );
    await checkOut(git, group.map(({ path, to }) => [path.slice(prefix.length), to!]));
  }
}

async function checkOut(git: Git, entries: [GitPath, Entry][]): Promise<void> {
  if (entries.length === 0) return;
  await setEntries(git, entries);
  await git.run(["checkout-index", "--all", "--force"]);
}

async function restoreLfsObjects(
  { saved, reader }: RepositoryPlan,
  { repository: { commonDir }, bench }: { repository: Repository; bench: Workbench },
) {
  const missing = Object.entries(saved.lfs).filter(([id]) =>
    !exists(`${commonDir}/${lfsFile(id)}`)
  );
  const git = bench.withIndex(reader.with({ cwd: commonDir, env: { GIT_WORK_TREE: commonDir } }));
  await checkOut(git, missing.map(([id, oid]) => [lfsFile(id), { mode: "100644", oid }]));
}

/** Without its empty folder, git would call a submodule deleted. */
async function makeSubmoduleFolders(
  { index }: RepositoryPlan,
  { repository, bench }: { repository: Repository; bench: Workbench },
) {
  const submodules = [...index].flatMap(([path, { index: [entry] }]) =>
    entry?.mode === GITLINK && !entry.stage ? [[path, entry] as const] : []
  );
  if (submodules.length === 0) return;
  const git = bench.withIndex(repository.git);
  await setEntries(git, submodules);
  // Not forced: whatever is there already stays, and git's complaint about it means nothing.
  await git.run(["checkout-index", "--all", "--quiet"], { accept: [1, 128] });
}

function removeRepository(folder: string, root: string): void {
  remove(`${folder}/.git`);
  for (const path of upwardsFrom(folder)) {
    if (path === root || listNames(path).length > 0) break;
    remove(path);
  }
}
