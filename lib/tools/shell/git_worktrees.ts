import { commonDirOf, findWorktree, followPointer } from "../../git/find_worktree.ts";
import { parentOf, withSlashes } from "../../system/home.ts";
import { entriesOf, ifReadable, infoOf, UNKNOWN } from "./paths.ts";

/**
 * The linked worktrees that git may take a name for, by the last components of their paths. A name
 * that cannot be told may be any of them. `folder` is in a worktree, or is a bare repository.
 */
export function worktreesNamed(name: string, folder: string): string[] {
  // Git ignores case where the disk does.
  const isNamed = (path: string) =>
    name.includes(UNKNOWN) || path.toLowerCase().endsWith(`/${withSlashes(name).toLowerCase()}`);
  const commonDir = infoOf(`${folder}/HEAD`) && infoOf(`${folder}/worktrees`)
    ? folder
    : ifReadable(() => commonDirOf(findWorktree(folder) ?? folder));
  if (!commonDir) return [];
  return entriesOf(`${commonDir}/worktrees`)
    .flatMap((one) =>
      ifReadable(() => followPointer(`${commonDir}/worktrees/${one.name}/gitdir`)) ?? []
    )
    .map((dotGit) => withSlashes(parentOf(dotGit))).filter(isNamed);
}
