import { Buffer } from "node:buffer";
import { relative, sep } from "node:path";
import { isAbsolutePath } from "../system/home.ts";

/**
 * A path as git knows it: bytes, held one to a character, so that names that are not UTF-8
 * survive. Folders are separated by `/`.
 */
export type GitPath = string;

const NON_ASCII = /[^\0-\x7f]/;

/** The git form of a path from Deno or the user. */
export function toGitPath(path: string): GitPath {
  return Buffer.from(path).toString("latin1");
}

/** The path as text; bytes that are not UTF-8 become U+FFFD. */
export function displayPath(path: GitPath): string {
  return NON_ASCII.test(path) ? Buffer.from(path, "latin1").toString() : path;
}

/** The path for Deno's file API, or `undefined` if it is not UTF-8 and only git can reach it. */
export function nativePath(path: GitPath): string | undefined {
  const text = displayPath(path);
  if (text === path || toGitPath(text) === path) return text;
}

/** The path in the C-style quotes that git reads in patches and path lists. */
export function quotePath(path: GitPath): string {
  const octal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${path.replace(/[^ -~]|["\\]/g, octal)}"`;
}

/** The folders that hold a path, outermost first, each ending in `/`; the first is `""`. */
export function foldersOf(path: GitPath): GitPath[] {
  const folders = [""];
  for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) {
    folders.push(path.slice(0, end + 1));
  }
  return folders;
}

/** A test for paths that are none of `places`, and in none of those that end in `/` or are `""`. */
export function outside(places: Iterable<GitPath>): (path: GitPath) => boolean {
  const set = new Set(places);
  return (path) => set.size === 0 || !(set.has(path) || foldersOf(path).some((f) => set.has(f)));
}

/** The same for paths as users type them, where any may be a folder. */
export function outsideAll(typed: GitPath[]): (path: GitPath) => boolean {
  return outside(typed.flatMap((path) => [path, `${path}/`]));
}

/** Input for a git command that reads NUL-terminated records. */
export function nulTerminated(records: Iterable<string>): string {
  return Array.from(records, (record) => `${record}\0`).join("");
}

/** Input for a git command that reads lines. */
export function asLines(lines: Iterable<string>): string {
  return Array.from(lines, (line) => `${line}\n`).join("");
}

/** Those of the absolute paths that lie in the worktree, relative to it. */
export function pathsIn(root: string, paths: string[]): GitPath[] {
  return paths.map((path) => relative(root, path).split(sep))
    .filter((names) => names[0] !== ".." && !names.includes(".git"))
    .map((names) => names.join("/"))
    .filter((path) => path !== "" && !isAbsolutePath(path))
    .map(toGitPath);
}
