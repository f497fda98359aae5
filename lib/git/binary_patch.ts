// Git builds a patch in memory, at several times the size of the file. This one streams.
import { Buffer } from "node:buffer";
import { Readable } from "node:stream";
import { createDeflate } from "node:zlib";
import type { Git } from "./git.ts";
import { quotePath } from "./git_path.ts";
import { type Difference, type Entry, SYMLINK } from "./objects.ts";

const DIGITS = Buffer.from(
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~",
);
const BYTES_PER_LINE = 52;
/** The first character of a line gives its number of bytes: `A` to `Z`, then `a` to `z`. */
const LENGTHS = DIGITS.subarray(10, 10 + BYTES_PER_LINE);

/** One file's change as a binary patch that holds the whole new content, for `git apply`. */
export async function* binaryPatch(
  { path, from, to }: Difference,
  { git, size }: { git: Git; size: number },
): AsyncGenerator<Uint8Array> {
  if (from && to && (from.mode === SYMLINK) !== (to.mode === SYMLINK)) {
    yield* binaryPatch({ path, from }, { git, size: 0 });
    return yield* binaryPatch({ path, to }, { git, size });
  }
  const names = `diff --git ${quotePath(`a/${path}`)} ${quotePath(`b/${path}`)}\n`;
  yield Buffer.from(names + modeLines(from, to));
  if (from?.oid === to?.oid) return;
  const none = "0".repeat((from ?? to)!.oid.length);
  const mode = from?.mode === to?.mode ? ` ${to!.mode}` : "";
  const index = `index ${from?.oid ?? none}..${to?.oid ?? none}${mode}`;
  yield Buffer.from(`${index}\nGIT binary patch\nliteral ${size}\n`);
  const content = Readable.from(to ? git.stream(["cat-file", "blob", to.oid]) : []);
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of content.compose(createDeflate({ level: 1, chunkSize: 2 ** 16 }))) {
    const bytes = Buffer.concat([rest, chunk]);
    const whole = bytes.length - bytes.length % BYTES_PER_LINE;
    yield encodeLines(bytes.subarray(0, whole));
    rest = bytes.subarray(whole);
  }
  yield Buffer.concat([encodeLines(rest), Buffer.from("\n")]);
}

function modeLines(from: Entry | undefined, to: Entry | undefined): string {
  if (!from) return `new file mode ${to!.mode}\n`;
  if (!to) return `deleted file mode ${from.mode}\n`;
  return from.mode === to.mode ? "" : `old mode ${from.mode}\nnew mode ${to.mode}\n`;
}

/** Git's base 85: four bytes to five digits, padded with zeros. */
function encodeLines(bytes: Uint8Array): Uint8Array {
  const lines = Math.ceil(bytes.length / BYTES_PER_LINE);
  const text = new Uint8Array(Math.ceil(bytes.length / 4) * 5 + lines * 2);
  let out = 0;
  for (let start = 0; start < bytes.length; start += BYTES_PER_LINE) {
    const end = Math.min(start + BYTES_PER_LINE, bytes.length);
    text[out++] = LENGTHS[end - start - 1]!;
    for (let at = start; at < end; at += 4, out += 5) {
      let word =
        (bytes[at]! << 24 | bytes[at + 1]! << 16 | bytes[at + 2]! << 8 | bytes[at + 3]!) >>> 0;
      for (let digit = 4; digit >= 0; digit--, word = Math.floor(word / 85)) {
        text[out + digit] = DIGITS[word % 85]!;
      }
    }
    text[out++] = 10;
  }
  return text;
}
