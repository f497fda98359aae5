// On the hook's path, so no `node:path`: forward slashes work on every system.
import { Failure } from "./failure.ts";

export const IS_WINDOWS = Deno.build.os === "windows";

/** The user's home folder, without a trailing separator. */
export function homeDir(): string {
  const home = Deno.env.get(IS_WINDOWS ? "USERPROFILE" : "HOME");
  if (!home || !isAbsolutePath(home)) {
    throw new Failure("Cannot find the home folder", { hint: "Set HOME to an absolute path" });
  }
  return home.replace(/[\\/]+$/, "");
}

/** A path under `~/.specweave`, or that folder itself. */
export function statePath(...names: string[]): string {
  return [homeDir(), ".specweave", ...names].join("/");
}

/** Shortens a path inside the home folder to `~/…`; any other path is returned as it is. */
export function tildePath(path: string): string {
  const rest = relativeTo(homeDir(), path);
  return rest === undefined ? path : `~${rest && `/${rest}`}`;
}

/** Whether `path` is `folder` or lies below it, going by the text alone. */
export function isInside(path: string, folder: string): boolean {
  return relativeTo(folder, path) !== undefined;
}

/** The way from `folder` down to `path`, with forward slashes; `undefined` if it is not below. */
export function relativeTo(folder: string, path: string): string | undefined {
  const [start, whole] = [`${withSlashes(folder).replace(/\/$/, "")}/`, `${withSlashes(path)}/`];
  const found = whole.slice(0, start.length);
  const isBelow = IS_WINDOWS ? found.toLowerCase() === start.toLowerCase() : found === start;
  if (isBelow) return whole.slice(start.length).replace(/\/+$/, "");
}

/** A path with forward slashes only. */
export function withSlashes(path: string): string {
  return IS_WINDOWS ? path.replaceAll("\\", "/") : path;
}

/** A path without the `\\?\` that some Windows programs put in front. */
export function withoutPrefix(path: string): string {
  if (!IS_WINDOWS) return path;
  return path.replace(/^[\\/]{2}\?[\\/](UNC[\\/])?/i, (_, share) => share ? "\\\\" : "");
}

/** Whether a path lies on a Windows network share, which Deno counts as access to the network. */
export function isOnShare(path: string): boolean {
  return IS_WINDOWS && /^[\\/]{2}/.test(withoutPrefix(path));
}

/** The folder that holds an absolute path. */
export function parentOf(path: string): string {
  return path.slice(0, withSlashes(path).lastIndexOf("/")).replace(/^(\w:)?$/, "$&/");
}

/** Whether `path` starts at a root. */
export function isAbsolutePath(path: string): boolean {
  return IS_WINDOWS ? /^([a-z]:)?[\\/]/i.test(path) : path.startsWith("/");
}

/** An absolute path and each folder above it, nearest first. */
export function* upwardsFrom(path: string): Generator<string> {
  const lastName = IS_WINDOWS ? /[\\/][^\\/]*$/ : /\/[^/]*$/;
  for (; lastName.test(path); path = path.replace(lastName, "")) yield path;
  // A project can be a whole drive.
  if (IS_WINDOWS && /^[a-z]:$/i.test(path)) yield `${path}\\`;
}
