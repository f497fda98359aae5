// A stamp is a file's metadata as text: while it is the same, so is the content. That fails for a
// change within the same tick of the file's clock, so a stamp that young is never relied on.
import { ifExists } from "./files.ts";

/** Kernels stamp files from a clock that moves at least this often, in milliseconds. */
const TICK = 20;
/** FAT and HFS+ have no fractions of a second. */
const COARSE_TICK = 2000;

/** Changes whenever the file does. */
export function stampOf({ size, mtime, ctime, ino, mode }: Deno.FileInfo): string {
  return `${size} ${mtime?.getTime()} ${ctime?.getTime()} ${ino} ${mode}`;
}

/** Whether any change after `now` must give another stamp, even one that puts the old time back. */
export function isSettled(info: Deno.FileInfo, now: number): boolean {
  // Deno gives the time of the last change in whole seconds.
  return isPastItsTick(info, now) && now - (info.ctime?.getTime() ?? 0) > 1000 + TICK;
}

/** One stamp for several of git's files, or `undefined` if one is too young to rely on. */
export function settledStamp(paths: readonly string[]): string | undefined {
  const now = Date.now();
  const found = paths.map((path) => ifExists(() => Deno.statSync(path)));
  if (found.some((info) => info && !isPastItsTick(info, now))) return;
  return found.map((info) => info ? stampOf(info) : "").join();
}

/** The stamp of what is at a path now; `undefined` if nothing is. */
export function currentStamp(path: string): string | undefined {
  return ifExists(() => stampOf(Deno.lstatSync(path)));
}

function isPastItsTick({ mtime }: Deno.FileInfo, now: number): boolean {
  const modified = mtime?.getTime() ?? now;
  return Math.abs(now - modified) > (modified % 1000 === 0 ? COARSE_TICK : TICK);
}
