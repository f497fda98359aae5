// Read from git's files and not from git: callers are synchronous, and run after every save.
import { dirname, resolve } from "node:path";
import { findWorktree, followPointer } from "./find_worktree.ts";
import { canonical, exists, listNames, readText } from "../system/files.ts";

/** The worktrees of one repository. */
export interface Checkouts {
  /** The one that holds the folder asked about. */
  own: string;
  /** The others that exist. */
  others: string[];
  /** The one that was not made by `git worktree add`; a bare repository has none. */
  main: string | undefined;
  /** The same path from each of them. */
  commonDir: string;
}

/** The worktrees of the repository around a folder. Outside one, the folder stands alone. */
export function findCheckouts(directory: string): Checkouts {
  const own = findWorktree(directory) ?? directory;
  const gitDir = followPointer(`${own}/.git`) ?? canonical(`${own}/.git`);
  const commonDir = followPointer(`${gitDir}/commondir`) ?? gitDir;
  const main = commonDir === gitDir ? own : mainOf(commonDir);
  const linked = listNames(`${commonDir}/worktrees`)
    .flatMap((name) => followPointer(`${commonDir}/worktrees/${name}/gitdir`) ?? [])
    .filter(exists).map((dotGit) => dirname(dotGit));
  // A copy of a main checkout lists the worktrees of the original.
  const isOurs = (path: string) =>
    followPointer(`${followPointer(`${path}/.git`)}/commondir`) === commonDir;
  const others = [...main ? [main] : [], ...linked.filter(isOurs)].filter((path) => path !== own);
  return { own, others, main, commonDir };
}

function mainOf(commonDir: string): string | undefined {
  const config = readText(`${commonDir}/config`) ?? "";
  // A submodule's repository lies elsewhere, and names its checkout.
  const named = /^\s*worktree = (.+?)\r?$/m.exec(config)?.[1];
  if (named) return canonical(resolve(commonDir, named));
  if (/[\\/]\.git$/.test(commonDir) && !/^\s*bare = true/m.test(config)) return dirname(commonDir);
}
