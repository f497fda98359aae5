import { concat } from "./bytes.ts";

/** `node:crypto` streams and is faster, but takes as long to load as this much work. */
const WORTH_LOADING = 10 * 2 ** 20;
/** Waiting for `crypto.subtle` costs about what hashing this many bytes does. */
const CALL_COST = 4096;

let work = 0;
let streaming: typeof import("node:crypto") | undefined;

/** The hash of chunks that add up to about `size` bytes, in hex. A generator may reuse one buffer. */
export async function digest(
  chunks: Iterable<Uint8Array>,
  { algorithm, size }: { algorithm: "sha1" | "sha256"; size: number },
): Promise<string> {
  // What is in memory is hashed on another thread, while this one reads the next file.
  const isInMemory = Array.isArray(chunks);
  if (isInMemory || (work += size + CALL_COST) < WORTH_LOADING) {
    const kept = isInMemory ? chunks : Array.from(chunks, (chunk) => chunk.slice());
    const whole = kept.length === 1 ? kept[0] : concat(kept);
    return new Uint8Array(await crypto.subtle.digest(algorithm.replace("sha", "SHA-"), whole))
      .toHex();
  }
  const hash = (streaming ??= await import("node:crypto")).createHash(algorithm);
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}
