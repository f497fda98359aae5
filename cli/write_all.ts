import { encode, writeBytes } from "../lib/system/bytes.ts";

/** Writes everything before returning. A reader that has gone, such as `head`, ends the output. */
export function writeAll(
  stream: { writeSync(bytes: Uint8Array): number },
  data: string | Uint8Array,
): void {
  const bytes = typeof data === "string" ? encode(data) : data;
  try {
    writeBytes(stream, bytes);
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
