import { decode, encode, fromByteString, isAscii, toByteString } from "../system/bytes.ts";
import { relativeTo } from "../system/home.ts";

/**
 * A path as git knows it: bytes, held one to a character, so that names that are not UTF-8
 * survive. Folders are separated by `/`.
 */
export type GitPath = string;

/** The git form of a path from Deno or the user. */
export function toGitPath(path: string): GitPath {
  return isAscii(path) ? path : toByteString(encode(path));
}

/** The path as text; bytes that are not UTF-8 become U+FFFD. */
export function displayPath(path: GitPath): string {
  return isAscii(path) ? path : decode(fromByteString(path));
}

/** The path for Deno's file API, or `undefined` if it is not UTF-8 and only git can reach it. */
export function nativePath(path: GitPath): string | undefined {
  const text = displayPath(path);
  if (text === path || toGitPath(text) === path) return text;
}

/** A ref's name as text. Where it is not UTF-8, lone surrogates keep its bytes. */
export function refName(bytes: string): string {
  return nativePath(bytes) ??
    bytes.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
}

/** The reverse of {@linkcode refName}. */
export function refBytes(name: string): string {
  if (name.isWellFormed()) return toGitPath(name);
  return name.replace(/[\udc80-\udcff]/g, (unit) => String.fromCharCode(unit.charCodeAt(0) & 0xff));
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

/** A test for paths that are one of those typed, or lie in one. */
export function within(typed: readonly GitPath[]): (path: GitPath) => boolean {
  const isOutside = outside(typed.flatMap((path) => [path, `${path}/`]));
  return (path) => !isOutside(path);
}

/** Sorts by path, as git does. */
export function byPath(a: { path: GitPath }, b: { path: GitPath }): number {
  return a.path < b.path ? -1 : 1;
}

/** Input for a git command that reads NUL-terminated records. */
export function nulTerminated(records: Iterable<string>): string {
  return Array.from(records, (record) => `${record}\0`).join("");
}

/** Input for a git command that reads lines. */
export function asLines(lines: Iterable<string>): string {
  return Array.from(lines, (line) => `${line}\n`).join("");
}

/** Those of the absolute, normal paths that lie in the worktree, relative to it. */
export function pathsIn(root: string, paths: readonly string[]): GitPath[] {
  return paths.flatMap((path) => relativeTo(root, path) || [])
    .filter((path) => !path.split("/").includes(".git")).map(toGitPath);
}
