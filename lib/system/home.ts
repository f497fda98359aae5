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
  const home = homeDir();
  if (!isInside(path, home)) return path;
  const rest = path.slice(home.length);
  return `~${IS_WINDOWS ? rest.replaceAll("\\", "/") : rest}`;
}

/** Whether `path` is `folder` or lies below it, going by the text alone. */
export function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && /^([\\/]|$)/.test(path.slice(folder.length));
}

/** Whether `path` starts at a root. */
export function isAbsolutePath(path: string): boolean {
  return IS_WINDOWS ? /^([a-z]:)?[\\/]/i.test(path) : path.startsWith("/");
}

/** An absolute path and each folder above it, nearest first. */
export function* upwardsFrom(path: string): Generator<string> {
  const lastName = IS_WINDOWS ? /[\\/][^\\/]*$/ : /\/[^/]*$/;
  for (; lastName.test(path); path = path.replace(lastName, "")) yield path;
}
