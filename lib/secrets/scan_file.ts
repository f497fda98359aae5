import { Buffer } from "node:buffer";
import { findSecrets } from "./find_secrets.ts";

/** A suspected secret in a file. */
export interface FileSecret {
  kind: string;
  line: number;
  /** A line's worth of it, to look for in what has been published already. Never print it. */
  sample: string;
}

const SECRET_FILE =
  /(^|\/)(\.env(\.[\w.-]+)?|[\w.-]+\.env|id_(rsa|dsa|ecdsa|ed25519)|\.netrc|\.pgpass|\.git-credentials)$|\.(key|p12|pfx|jks|keystore|ppk)$/i;
const TEMPLATE = /[._-](example|sample|template|dist|defaults?|schema|[cm]?[jt]s)($|\.)/i;
const PIECE = { length: 2 ** 20, overlap: 2 ** 14 };
/** A scan of one file stops at so many. */
export const MOST_PER_FILE = 20;

/** Whether a file of this name holds secrets by convention. */
export function isSecretFileName(path: string): boolean {
  return SECRET_FILE.test(path) && !TEMPLATE.test(path.slice(path.lastIndexOf("/") + 1));
}

/** The first secrets in a file's content. Binary content has none. */
export async function scanFile(content: Uint8Array): Promise<FileSecret[]> {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  // PowerShell's `>` writes UTF-16, which would pass for binary.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8";
  if (encoding === "utf8" && bytes.subarray(0, 8000).includes(0)) return [];
  const secrets: FileSecret[] = [];
  let firstLine = 1;
  for (
    let start = 0;
    start < bytes.length && secrets.length < MOST_PER_FILE;
    start += PIECE.length
  ) {
    const own = bytes.toString(encoding, start, start + PIECE.length);
    const text = own +
      bytes.toString(encoding, start + PIECE.length, start + PIECE.length + PIECE.overlap);
    const linesBefore = (offset: number) => text.slice(0, offset).split("\n").length - 1;
    const found = (await findSecrets(text, "code")).filter(({ start }) => start < own.length);
    for (const { kind, start, end } of found.slice(0, MOST_PER_FILE)) {
      const [sample = ""] = text.slice(start, end).split(/\r?\n/).sort((a, b) =>
        b.length - a.length
      );
      secrets.push({ kind, line: firstLine + linesBefore(start), sample });
    }
    if (start + PIECE.length < bytes.length) firstLine += linesBefore(own.length);
  }
  return secrets;
}
