import { Failure } from "../system/failure.ts";
import { exists, ifExists } from "../system/files.ts";
import { upwardsFrom } from "../system/home.ts";

/** The nearest folder with a `.git`, else the folder itself; `undefined` if it is no folder. */
export function findWorktree(directory: string): string | undefined {
  const real = ifExists(() => Deno.realPathSync(directory));
  if (real === undefined || !Deno.statSync(real).isDirectory) return;
  return upwardsFrom(real).find((folder) => exists(`${folder}/.git`)) ?? real;
}

/** The same for a folder that must exist. */
export function worktreeOf(directory: string): string {
  const worktree = findWorktree(directory);
  if (worktree) return worktree;
  throw new Failure(`Cannot use ${directory}: it is not a folder`, { hint: "Go to the project" });
}
