import { encodeChunks } from "./bytes.ts";
import { digest } from "./digest.ts";

/** The SHA-256 of a text's UTF-8 bytes, as 64 hex digits. */
export function sha256(text: string): Promise<string> {
  return digest(encodeChunks(text), { algorithm: "sha256", size: text.length });
}
