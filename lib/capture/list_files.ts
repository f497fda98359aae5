import { type GitPath, toGitPath } from "../git/git_path.ts";
import { locate } from "../snapshot/snapshot.ts";
import { ifExists } from "../system/files.ts";
import { isAbsolutePath } from "../system/home.ts";
import { isGenerated } from "./generated.ts";
import { inspect } from "./inspect_files.ts";
import { isOwnFolder } from "./scope.ts";
import { isVersionControl } from "./version_control.ts";

/** The files at or below a path. */
export interface Listing {
  files: GitPath[];
  isFolder: boolean;
  /** The folders with a `.git`, which were not entered. */
  worktrees: GitPath[];
  /** False if there were too many files, or too little time. */
  isWhole: boolean;
}

/** What is here only looks like files. */
const SYSTEM_FOLDER = /^\/(dev|proc|sys)(\/|$)/;

/** Lists a file, or the files in a folder, without what is generated, ours, or a repository's. */
export function listFiles(
  start: GitPath,
  { root, most, deadline }: { root: string; most: number; deadline: number },
): Listing {
  const listing: Listing = { files: [], isFolder: false, worktrees: [], isWhole: true };
  if (SYSTEM_FOLDER.test(start) || isOwnFolder(locate(root, start))) return listing;
  const kind = inspect(locate(root, start))?.kind;
  listing.isFolder = kind === "folder";
  // Somebody's projects can well lie in a folder named `build`.
  const telling = isAbsolutePath(start) && !start.includes("/node_modules/")
    ? start.slice(start.lastIndexOf("/") + 1)
    : start;
  if (isGenerated(listing.isFolder ? `${telling}/` : telling)) return listing;
  if (kind === "file") listing.files.push(start);
  for (const waiting = listing.isFolder ? [start] : []; waiting.length > 0;) {
    const folder = waiting.pop()!;
    const entries = entriesOf(locate(root, folder));
    const names = new Set(entries.map(({ name }) => name));
    if (names.has(".git") && folder !== "") {
      listing.worktrees.push(folder);
      continue;
    }
    if (isVersionControl(folder, names) || names.has("pyvenv.cfg") || names.has("CACHEDIR.TAG")) {
      continue;
    }
    for (const { name, isDirectory } of entries) {
      const path = `${folder}${folder === "" || folder.endsWith("/") ? "" : "/"}${toGitPath(name)}`;
      if (name === ".git" || isGenerated(isDirectory ? `${name}/` : name)) continue;
      if (!isDirectory) listing.files.push(path);
      else if (!SYSTEM_FOLDER.test(path) && !isOwnFolder(locate(root, path))) waiting.push(path);
    }
    if (listing.files.length > most || performance.now() > deadline) {
      return { ...listing, files: listing.files.slice(0, most), isWhole: false };
    }
  }
  return listing;
}

/** What we may not list, a command of the same user cannot empty. */
function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return ifExists(() => [...Deno.readDirSync(folder)]) ?? [];
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    return [];
  }
}
