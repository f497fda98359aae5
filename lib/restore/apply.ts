import { parentOf } from "../system/home.ts";
import { lfsFile } from "../capture/lfs.ts";
import type { GitPath } from "../git/git_path.ts";
import { setEntries } from "../git/index_file.ts";
import { GITLINK } from "../git/objects.ts";
import { writeOperation } from "../git/operation.ts";
import type { Repository } from "../git/repository.ts";
import { locate } from "../snapshot/snapshot.ts";
import type { Scratch } from "../store/scratch.ts";
import { fromByteString } from "../system/bytes.ts";
import { exists } from "../system/files.ts";
import {
  changesGit,
  createRepository,
  importObjects,
  moveHead,
  removeRepository,
  updateIndex,
} from "./apply_repository.ts";
import { clearFiles, removeEmptyFolders } from "./clear_files.ts";
import type { Plan, RepositoryPlan } from "./plan_types.ts";
import { checkOut, writeFiles, writePrivateFiles } from "./write_files.ts";

/**
 * Does what a plan says, in `root` unless that is where it was made. HEAD moves before any file
 * does, so that after a kill the same restore finds the saved commit checked out and finishes.
 */
export async function applyPlan(plan: Plan, root: string = plan.captured.root): Promise<void> {
  const { steps, privateSteps, appends, captured: { job: { transaction: scratch, files } } } = plan;
  const repositories = new Map<GitPath, Repository>();
  const prepare = async (part: RepositoryPlan, repository: Repository) => {
    await importObjects(part, repository);
    await restoreLfsObjects(part, { repository, scratch });
    await moveHead(part, repository);
    repositories.set(part.prefix, repository);
  };
  for (const part of plan.repositories.filter(changesGit)) {
    if (part.action === "update") await prepare(part, part.repository!);
  }
  const edits = [...steps.values(), ...privateSteps.values()];
  await clearFiles(edits, { root, scratch, held: files.held });
  const writes = Map.groupBy(steps.values().filter(({ to }) => to), ({ pair }) => pair.prefix);
  for (const part of plan.repositories) {
    const folder = locate(root, part.prefix);
    if (part.action === "remove") {
      await removeRepository(part, folder);
      removeEmptyFolders(folder, part.prefix === "" ? parentOf(root) : root);
    }
    if (part.action === "create") await prepare(part, await createRepository(part, folder));
    const repository = repositories.get(part.prefix);
    await writeFiles(writes.get(part.prefix) ?? [], {
      part,
      repository: repository ?? part.repository,
      root,
      scratch,
    });
    if (!repository) continue;
    await makeSubmoduleFolders(part, { repository, scratch });
    await updateIndex(part, repository);
    if (part.exact) await writeOperation(repository, part.saved.operation);
  }
  await writePrivateFiles([...privateSteps.values()], { root, scratch });
  for (const [path, bytes] of appends) {
    Deno.writeFileSync(locate(root, path), fromByteString(bytes), { append: true });
  }
}

/** Whether a plan would change nothing at all. */
export function isEmpty({ steps, privateSteps, appends, repositories }: Plan): boolean {
  return steps.size + privateSteps.size + appends.size === 0 && !repositories.some(changesGit);
}

interface Place {
  repository: Repository;
  scratch: Scratch;
}

async function restoreLfsObjects(
  { saved, reader }: RepositoryPlan,
  { repository: { commonDir }, scratch }: Place,
) {
  const missing = Object.entries(saved.lfs).filter(([id]) =>
    !exists(`${commonDir}/${lfsFile(id)}`)
  );
  const git = scratch.withIndex(reader.with({ cwd: commonDir, env: { GIT_WORK_TREE: commonDir } }));
  await checkOut(git, missing.map(([id, oid]) => [lfsFile(id), { mode: "100644", oid }]));
}

/** Without its empty folder, git would call a submodule deleted. */
async function makeSubmoduleFolders({ index }: RepositoryPlan, { repository, scratch }: Place) {
  const submodules = [...index].flatMap(([path, { index: [entry] }]) =>
    entry?.mode === GITLINK && !entry.stage ? [[path, entry] as const] : []
  );
  if (submodules.length === 0) return;
  const git = scratch.withIndex(repository.git);
  await setEntries(git, submodules);
  // Not forced: whatever is there already stays, and git's complaint about it means nothing.
  await git.run(["checkout-index", "--all", "--quiet"], { accept: [1, 128] });
}
