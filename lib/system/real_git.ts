import { exists } from "./files.ts";
import { IS_WINDOWS } from "./home.ts";

/** Where Git for Windows keeps its programs, by processor and C library. */
const BUILDS = ["mingw64", "ucrt64", "clangarm64", "mingw32"];

/**
 * Makes `git` mean git itself. What Git for Windows puts on `PATH` is a program that starts git,
 * and killing that one would leave a hung git running.
 */
export function preferRealGit(): void {
  if (!IS_WINDOWS) return;
  const folders = Deno.env.get("PATH")?.split(";") ?? [];
  const at = folders.findIndex(hasGit);
  const top = /^(.*)[\\/](cmd|bin)[\\/]?$/i.exec(folders[at] ?? "")?.[1];
  const real = top && BUILDS.map((build) => `${top}\\${build}\\bin`).find(hasGit);
  if (real) Deno.env.set("PATH", folders.toSpliced(at, 0, real).join(";"));
}

function hasGit(folder: string): boolean {
  try {
    return exists(`${folder}\\git.exe`);
  } catch {
    // `PATH` can name a forbidden folder, a network share or a drive that is not ready.
    return false;
  }
}
