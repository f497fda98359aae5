import { clip, printable } from "../system/text.ts";
import type { Secret } from "./secret.ts";

/** A secret that starts within the limit is still seen whole. */
const LOOK_AHEAD = 8192;

/** The part of a text to search. It is printable, as a control character could split a token. */
export function searchable(text: string, limit: number): string {
  const head = text.slice(0, limit + LOOK_AHEAD);
  return (/[^ -~\n\t]/.test(head) ? printable(head.replace(/\r\n?/g, "\n")) : head).trim();
}

/** At most `limit` characters, with each of the merged secrets replaced by `[REDACTED-kind]`. */
export function hide(
  text: string,
  { secrets, limit }: { secrets: Secret[]; limit: number },
): string {
  let result = "";
  let done = 0;
  for (const { kind, start, end } of secrets) {
    if (start > limit) break;
    result += `${text.slice(done, start)}[REDACTED-${kind}]`;
    done = end;
  }
  return clip(result + text.slice(done, limit + 1), limit);
}
