// Paths as a shell line names them. They are an agent's guesses, so one that cannot be read is absent.
import { IS_WINDOWS, isAbsolutePath, withoutPrefix, withSlashes } from "../../system/home.ts";
import type { Target } from "../event.ts";

/** Stands for text that only running the line would tell. No real path holds it. */
export const UNKNOWN = "\0";

/** An absolute path with forward slashes and no `.` or `..`. */
export function resolvePath(directory: string, path: string): string {
  // Git Bash writes `C:\` as `/c/`.
  const given = IS_WINDOWS ? withoutPrefix(path).replace(/^\/([a-z])(\/|$)/i, "$1:/") : path;
  const joined = withSlashes(isAbsolutePath(given) ? given : `${directory}/${given}`);
  if (joined.includes(UNKNOWN)) return UNKNOWN;
  const root = (IS_WINDOWS && /^([a-z]:|\/\/[^/]+\/[^/]+)/i.exec(joined)?.[0]) || "";
  let resolved = root;
  for (const name of joined.slice(root.length).split("/")) {
    // `..` leaves the folder that a link leads to, not the one that holds the link.
    if (name === "..") resolved = followLink(resolved).replace(/\/[^/]*$/, "");
    else if (name && name !== ".") resolved += `/${name}`;
  }
  return resolved === root ? `${root}/` : resolved;
}

/** The targets for paths that are removed or replaced. `link/` means what the link leads to. */
export function removed(directory: string, paths: string[]): Target[] {
  return paths.filter(Boolean).flatMap((path) => {
    if (path.includes(UNKNOWN)) return somewhereIn(directory, path);
    const resolved = resolvePath(directory, path);
    return pathTarget(/\/\.?$/.test(path) ? followLink(resolved) : resolved);
  });
}

/** The targets for files that are written in place, which goes through a link. */
export function overwritten(directory: string, paths: string[]): Target[] {
  return paths.filter(Boolean).flatMap((path) => {
    if (path.includes(UNKNOWN)) return somewhereIn(directory, path);
    const resolved = resolvePath(directory, path);
    if (isDevice(resolved)) return [];
    return [...new Set([resolved, followLink(resolved)])].flatMap(pathTarget);
  });
}

/** The target for the work of the worktree that holds a folder. */
export function worktreeAround(directory: string): Target[] {
  return directory === UNKNOWN || isDevice(`${directory}/`)
    ? []
    : [{ kind: "worktree", directory }];
}

/** The last name in a path. */
export function lastName(path: string): string {
  return withSlashes(path).split("/").findLast(Boolean) ?? "";
}

/** What is in a folder, sorted by name. */
export function entriesOf(folder: string): Deno.DirEntry[] {
  return (ifReadable(() => [...Deno.readDirSync(folder)]) ?? [])
    .sort((a, b) => a.name < b.name ? -1 : 1);
}

/** What is at a path, without following a link there. */
export function infoOf(path: string): Deno.FileInfo | undefined {
  return ifReadable(() => Deno.lstatSync(path));
}

/** Whether a path is a folder or a link to one. */
export function leadsToFolder(path: string): boolean {
  return ifReadable(() => Deno.statSync(path).isDirectory) ?? false;
}

/** A path that is known only in part most likely lies in the last folder that it does name. */
function somewhereIn(directory: string, path: string): Target[] {
  const known = withSlashes(path.slice(0, path.indexOf(UNKNOWN)));
  return worktreeAround(resolvePath(directory, known.slice(0, known.lastIndexOf("/") + 1)));
}

function pathTarget(path: string): Target[] {
  return path === UNKNOWN || isDevice(path) ? [] : [{ kind: "path", path }];
}

function isDevice(path: string): boolean {
  return /^\/(dev(?!\/shm\/)|proc|sys)\//.test(path);
}

function followLink(path: string): string {
  if (!infoOf(path)?.isSymlink) return path;
  return withSlashes(ifReadable(() => Deno.realPathSync(path)) ?? path);
}

/** What `read` gives, or `undefined` if it fails. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    // Missing, forbidden, too long or a loop of links: the line's own program will fail there too.
  }
}
