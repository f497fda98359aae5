import { encode, writeBytes } from "./bytes.ts";

/** Writes a new file and returns once it is on disk. */
export async function writeDurable(
  path: string,
  content: string | Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  options: { mode?: number } = {},
): Promise<void> {
  using file = Deno.openSync(path, { write: true, createNew: true, mode: options.mode ?? 0o600 });
  const chunks = typeof content === "string" ? [encode(content)] : content;
  for await (const chunk of chunks) writeBytes(file, chunk);
  await file.syncData();
}
