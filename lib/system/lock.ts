// Kernel locks: they end with their process, so a crash leaves nothing to clean up.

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

/** Whether somebody holds the lock right now. */
export function isLocked(path: string): boolean {
  using probe = tryLock(path);
  return probe === undefined;
}

function openLockFile(path: string): Deno.FsFile {
  return Deno.openSync(path, { read: true, write: true, create: true, mode: 0o600 });
}
