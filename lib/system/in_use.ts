// Windows refuses to read, replace or remove a file that another program has open without sharing it.
import { IS_WINDOWS } from "./home.ts";

/** Milliseconds between tries. A reader or a virus scanner lets go within these. */
const PAUSES = [1, 5, 10, 20, 40, 80, 160];

/** Whether an error is Windows' sharing or lock violation. */
export function isInUse(error: unknown): boolean {
  return IS_WINDOWS && /os error 3[23]\b/.test(String(error));
}

/** Renames or removes, and on Windows tries again for a third of a second while the file is held. */
export function retryWhileInUse<T>(operation: () => T): T {
  for (const pause of IS_WINDOWS ? PAUSES : []) {
    try {
      return operation();
    } catch (error) {
      // A rename over an open file, and the removal of a running program, say "Access denied".
      if (!isInUse(error) && !(error instanceof Deno.errors.PermissionDenied)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  return operation();
}
