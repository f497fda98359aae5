import { Failure } from "../system/failure.ts";
import { canonical, exists, ifExists, isFolder, readText } from "../system/files.ts";
import { isAbsolutePath, isOnShare, parentOf, upwardsFrom } from "../system/home.ts";

/** The nearest folder with a `.git`, else the folder itself; `undefined` if it is no folder. */
export function findWorktree(directory: string): string | undefined {
  refuseShare(directory);
  const real = ifExists(() => Deno.realPathSync(directory));
  // A drive letter can stand for a share.
  refuseShare(real ?? directory);
  if (real === undefined || !Deno.statSync(real).isDirectory) return;
  return upwardsFrom(real).find((folder) => exists(`${folder}/.git`)) ?? real;
}

/** The same for a folder that must exist. */
export function worktreeOf(directory: string): string {
  const worktree = findWorktree(directory);
  if (worktree) return worktree;
  throw new Failure(`Cannot use ${directory}: it is not a folder`, { hint: "Go to the project" });
}

/** The folder with a worktree's objects and refs, from git's pointer files alone. It may not exist. */
export function commonDirOf(worktree: string): string {
  const gitDir = followPointer(`${worktree}/.git`) ?? `${worktree}/.git`;
  return followPointer(`${gitDir}/commondir`) ?? gitDir;
}

/** The main worktree of a linked one, or a bare repository's folder; any other worktree itself. */
export function mainWorktreeOf(worktree: string): string {
  const gitDir = followPointer(`${worktree}/.git`);
  return (gitDir && followPointer(`${gitDir}/commondir`))?.replace(/[\\/]\.git$/, "") ?? worktree;
}

/** The path that one of git's pointer files holds. */
export function followPointer(file: string): string | undefined {
  const target = isFolder(file) ? undefined : readText(file)?.replace(/^gitdir: |[\r\n]+$/g, "");
  if (target) return canonical(isAbsolutePath(target) ? target : `${parentOf(file)}/${target}`);
}

function refuseShare(path: string): void {
  if (!isOnShare(path)) return;
  throw new Failure(`Cannot use ${path}: specweave has no access to network shares`, {
    hint: "Work in a clone on a local disk",
  });
}
