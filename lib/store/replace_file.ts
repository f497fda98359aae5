import { encodeChunks, writeBytes } from "../system/bytes.ts";
import { remove, rename } from "../system/files.ts";

/** Replaces one of our own files in one step. With `durable` it is on disk first. */
export function replaceFile(path: string, text: string | string[], { durable = false } = {}): void {
  const temporary = `${path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    {
      using file = Deno.openSync(temporary, { write: true, createNew: true, mode: 0o600 });
      for (const chunk of [text].flat().values().flatMap(encodeChunks)) writeBytes(file, chunk);
      if (durable) file.syncDataSync();
    }
    rename(temporary, path);
  } catch (error) {
    remove(temporary);
    throw error;
  }
}
