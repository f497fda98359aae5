import { remove, rename } from "../system/files.ts";

/** Replaces one of our own files in one step. With `durable` it is on disk first. */
export function replaceFile(path: string, text: string, { durable = false } = {}): void {
  const temporary = `${path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    Deno.writeTextFileSync(temporary, text, { mode: 0o600 });
    if (durable) {
      using file = Deno.openSync(temporary, { write: true });
      file.syncDataSync();
    }
    rename(temporary, path);
  } catch (error) {
    remove(temporary);
    throw error;
  }
}
