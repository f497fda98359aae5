import { concat } from "./bytes.ts";

/** `node:crypto` streams and is four times faster, but takes as long to load as this much work. */
const WORTH_LOADING = 2 * 2 ** 20;
/** A call to `crypto.subtle` costs about what hashing this many bytes does. */
const CALL_COST = 4096;

let work = 0;
let streaming: typeof import("node:crypto") | undefined;

/** The hash of bytes, or of chunks that add up to about `size` bytes, in hex. A chunk may reuse the last's memory. */
export async function digest(
  chunks: Uint8Array<ArrayBuffer> | Iterable<Uint8Array>,
  { algorithm, size }: { algorithm: "sha1" | "sha256"; size: number },
): Promise<string> {
  if ((work += size + CALL_COST) < WORTH_LOADING) {
    const whole = chunks instanceof Uint8Array
      ? chunks
      : concat(Array.from(chunks, (chunk) => chunk.slice()));
    return new Uint8Array(await crypto.subtle.digest(algorithm.replace("sha", "SHA-"), whole))
      .toHex();
  }
  const hash = (streaming ??= await import("node:crypto")).createHash(algorithm);
  for (const chunk of chunks instanceof Uint8Array ? [chunks] : chunks) hash.update(chunk);
  return hash.digest("hex");
}
