import { clip, printable } from "../system/text.ts";
import { findSecrets } from "./find_secrets.ts";

/** A secret that starts within the limit is still seen whole. */
const LOOK_AHEAD = 8192;

/** Printable text of at most `limit` characters, with each secret replaced by `[REDACTED-kind]`. */
export async function redact(text: string, limit: number): Promise<string> {
  // Cleaned first: a control character inside a token would hide it from the rules.
  const clean = printable(text.slice(0, limit + LOOK_AHEAD).replace(/\r\n?/g, "\n")).trim();
  if (clean === "") return "";
  let result = "";
  let done = 0;
  for (const { kind, start, end } of await findSecrets(clean, "prose")) {
    if (start > limit) break;
    result += `${clean.slice(done, start)}[REDACTED-${kind}]`;
    done = end;
  }
  return clip(result + clean.slice(done, limit + 1), limit);
}
