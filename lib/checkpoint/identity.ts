import { Failure } from "../system/failure.ts";
import { exists, ifExists } from "../system/files.ts";
import { statePath, upwardsFrom } from "../system/home.ts";
import { sha256 } from "../system/sha256.ts";

/** One session in one worktree. Each has its own receipt. */
export interface Identity {
  worktree: string;
  sessionId: string;
  /** SpecWeave's name for the pair. */
  hash: string;
}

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

/** The identity of a session in a canonical worktree. */
export async function identify(worktree: string, sessionId: string): Promise<Identity> {
  return { worktree, sessionId, hash: await sha256(`${worktree}\0${sessionId}`) };
}

/** A path in the folder of all checkpoints, or that folder. */
export function checkpointsPath(...names: string[]): string {
  return statePath("checkpoints", ...names);
}
