import { concat } from "./bytes.ts";

/** `node:crypto` streams and is five times faster, but takes as long to load as this much work. */
const WORTH_LOADING = 6 * 2 ** 20;
/** A call to `crypto.subtle` costs about what hashing this many bytes does. */
const CALL_COST = 4096;

let work = 0;
let streaming: typeof import("node:crypto") | undefined;

/** Says how much is about to be hashed, so that none of a large job is done the slow way. */
export function expectDigests({ count, size }: { count: number; size: number }): void {
  if (size + count * CALL_COST >= WORTH_LOADING) work = WORTH_LOADING;
}

/** The hash of chunks that add up to about `size` bytes, in hex. A generator may reuse one buffer. */
export async function digest(
  chunks: Iterable<Uint8Array>,
  { algorithm, size }: { algorithm: "sha1" | "sha256"; size: number },
): Promise<string> {
  if ((work += size + CALL_COST) < WORTH_LOADING) {
    const kept = Array.isArray(chunks) ? chunks : Array.from(chunks, (chunk) => chunk.slice());
    const whole = kept.length === 1 ? kept[0] : concat(kept);
    return new Uint8Array(await crypto.subtle.digest(algorithm.replace("sha", "SHA-"), whole))
      .toHex();
  }
  const hash = (streaming ??= await import("node:crypto")).createHash(algorithm);
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}
