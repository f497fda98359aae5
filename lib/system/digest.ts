import { concat, encode } from "./bytes.ts";

/** `node:crypto` streams and is five times faster, but takes as long to load as this much work. */
const WORTH_LOADING = 6 * 2 ** 20;
/** A call to `crypto.subtle` costs about what hashing this many bytes does. */
const CALL_COST = 4096;

type Algorithm = "sha1" | "sha256";

let work = 0;
let streaming: typeof import("node:crypto") | undefined;

/** Says how much is about to be hashed, so that none of a large job is done the slow way. */
export function expectDigests({ count, size }: { count: number; size: number }): void {
  if (size + count * CALL_COST >= WORTH_LOADING) work = WORTH_LOADING;
}

/** The hash of chunks that add up to about `size` bytes, in hex. A generator may reuse one buffer. */
export async function digest(
  chunks: Iterable<Uint8Array>,
  { algorithm, size }: { algorithm: Algorithm; size: number },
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

/** The hash of each of several pieces with an ASCII heading before it, in hex. */
export async function digestEach(
  pieces: Uint8Array[],
  { algorithm, heading }: { algorithm: Algorithm; heading(piece: Uint8Array): string },
): Promise<string[]> {
  if (work < WORTH_LOADING) {
    return await Promise.all(
      pieces.map((piece) =>
        digest([encode(heading(piece)), piece], { algorithm, size: piece.length })
      ),
    );
  }
  const { createHash } = streaming ??= await import("node:crypto");
  return pieces.map((piece) =>
    createHash(algorithm).update(heading(piece)).update(piece).digest("hex")
  );
}
