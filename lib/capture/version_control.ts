// Putting back the files of a repository's store would rewind its history, so none is ever saved.
import { displayPath, foldersOf, type GitPath } from "../git/git_path.ts";
import { exists } from "../system/files.ts";

/** The reason under which such a folder is listed. */
export const VERSION_CONTROL = "a version-control store";

const KNOWN_NAME = /(?:^|\/)(?:\.jj|\.hg|\.svn|\.bzr|\.sl|\.pijul|_darcs)\//;

/** Whether a folder is such a store, going by its name and the names in it. */
export function isVersionControl(folder: GitPath, names: Pick<Set<string>, "has">): boolean {
  return KNOWN_NAME.test(`${folder}/`) ||
    ["HEAD", "objects", "refs"].every((name) => names.has(name));
}

/** The folders, each ending in `/`, in which some of the paths belong to such a store. */
export function versionControlFolders(paths: Iterable<GitPath>, root: string): GitPath[] {
  const folders = new Set<GitPath>();
  for (const path of paths) {
    const named = KNOWN_NAME.exec(path);
    if (named) folders.add(path.slice(0, named.index + named[0].length));
    else if (path === "HEAD" || path.endsWith("/HEAD")) {
      const folder = foldersOf(path).at(-1)!;
      const has = (name: string) => exists(`${root}/${displayPath(folder)}${name}`);
      if (isVersionControl(folder, { has })) folders.add(folder);
    }
  }
  return [...folders];
}
