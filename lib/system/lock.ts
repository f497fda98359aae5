// Kernel locks: they end with their process, so a crash leaves nothing to clean up.

import { delay } from "./time.ts";

/** Takes an exclusive lock if it is free. Dispose of the file to release it. */
export function tryLock(path: string): Deno.FsFile | undefined {
  const file = openLockFile(path);
  if (file.tryLockSync(true)) return file;
  file.close();
}

/** Waits for a lock. Dispose of the file to release it. */
export async function lock(path: string, { shared = false } = {}): Promise<Deno.FsFile> {
  const file = openLockFile(path);
  if (!file.tryLockSync(!shared)) await file.lock(!shared);
  return file;
}

/** Waits for a lock without ever standing in the way of others, and gives up once `until` says so. */
export async function pollLock(
  path: string,
  until: () => boolean,
): Promise<Deno.FsFile | undefined> {
  for (let pause = 1;; pause = Math.min(pause + 1, 10)) {
    const taken = tryLock(path);
    if (taken || until()) return taken;
    await delay(pause);
  }
}

/** Whether somebody holds the lock right now. */
export function isLocked(path: string): boolean {
  using probe = tryLock(path);
  return probe === undefined;
}

function openLockFile(path: string): Deno.FsFile {
  return Deno.openSync(path, { read: true, write: true, create: true, mode: 0o600 });
}
