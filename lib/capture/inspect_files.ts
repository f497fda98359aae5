import { foldersOf, type GitPath, nativePath } from "../git/git_path.ts";
import { locate } from "../snapshot/snapshot.ts";
import type { Scratch } from "../store/scratch.ts";
import { ifExists } from "../system/files.ts";
import { isAbsolutePath } from "../system/home.ts";
import { exactSpelling, isReservedName } from "../system/spelling.ts";
import { isSettled, stampOf } from "../system/stamp.ts";
import { measureThroughGit } from "./through_git.ts";

/** What is kept of a file's metadata. Thousands of Deno's own records would keep the collector busy. */
export interface FileStat {
  stamp: string;
  /** Whether an equal stamp later on proves equal content. */
  isSettled: boolean;
  isLink: boolean;
  mode: number;
}

/** What is at a path. A link counts as a file. Only git can reach a file that has no `stat`. */
export type Found =
  | { kind: "file"; size: number; stat?: FileStat }
  | { kind: "folder" | "special" | "unreadable" };

/** Where to look, and how. */
export interface InspectOptions {
  root: string;
  scratch: Scratch;
  /** Leave out a path that the disk finds, but spells otherwise. */
  exactly?: boolean | undefined;
  /** What has been found already. */
  known?: ReadonlyMap<GitPath, Found> | undefined;
}

/** Looks at paths without following links. One that is missing, or beyond a link, is left out. */
export async function inspectFiles(
  paths: Iterable<GitPath>,
  options: InspectOptions,
): Promise<Map<GitPath, Found>> {
  const { root, exactly, known } = options;
  const found = new Map<GitPath, Found>();
  const foreign: GitPath[] = [];
  const [look, isExact] = [inspector(root), exactSpelling(root)];
  for (const path of paths) {
    const native = nativePath(path);
    const what = native === undefined ? void foreign.push(path) : known?.get(path) ?? look(path);
    const isRespelled = exactly && what?.kind === "file" && !isAbsolutePath(path) &&
      !isExact(native!);
    if (what && !isRespelled) found.set(path, what);
  }
  if (foreign.length === 0) return found;

  for (const [path, size] of await measureThroughGit(foreign, options)) {
    found.set(path, { kind: "file", size });
  }
  return found;
}

/** The same for one UTF-8 path at a time. It looks at each folder once. */
export function inspector(root: string): (path: GitPath) => Found | undefined {
  const kinds = new Map<GitPath, Found["kind"] | undefined>([["", "folder"]]);
  const kindOf = (folder: GitPath): Found["kind"] | undefined =>
    kinds.getOrInsertComputed(folder, () => {
      const above = kindOf(foldersOf(folder).at(-2)!);
      return above === "folder" ? inspect(locate(root, folder))?.kind : above;
    });
  return (path) => {
    const folder = isAbsolutePath(path) ? "" : path.slice(0, path.lastIndexOf("/") + 1);
    const way = kindOf(folder);
    if (way === "unreadable") return { kind: way };
    if (way === "folder") return inspect(locate(root, path));
  };
}

/** What is at an absolute path. */
export function inspect(path: string): Found | undefined {
  try {
    const now = Date.now();
    const info = ifExists(() => Deno.lstatSync(path));
    if (!info) return;
    if (info.isDirectory) return { kind: "folder" };
    if (!info.isFile && !info.isSymlink) return { kind: "special" };
    const { size, mode, isSymlink: isLink } = info;
    const stat = { stamp: stampOf(info), isSettled: isSettled(info, now), isLink, mode: mode ?? 0 };
    return { kind: "file", size, stat };
  } catch (error) {
    // In Git Bash, `> nul` makes a file that other Windows programs take for the device.
    if (isReservedName(path.slice(path.lastIndexOf("/") + 1))) return { kind: "special" };
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    return { kind: "unreadable" };
  }
}
