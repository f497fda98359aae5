import { exists } from "./files.ts";
import { IS_WINDOWS } from "./home.ts";

/** Whether this account may make symbolic links, which few may on Windows. It tries at `unused`. */
export function canMakeLinks(unused: string): boolean {
  if (!IS_WINDOWS) return true;
  try {
    Deno.symlinkSync("target", unused, { type: "file" });
  } catch {
    // The privilege is missing, or the disk has no links.
    return false;
  }
  return exists(unused);
}
