import { findAssignments } from "./assignments.ts";
import type { Secret, TextKind } from "./secret.ts";
import { findTokenShapes } from "./token_shapes.ts";

/** Every vendor's key has a long word with a digit, or a long run of letters. Most prose has neither. */
const MAY_HOLD_KEY = /(?=\S{0,19}\d)\S{20}|[A-Za-z]{20}/;

/** The secrets in a text, in order and without overlaps. */
export async function findSecrets(text: string, kind: TextKind): Promise<Secret[]> {
  // Loading secretlint takes a sixth of a small save.
  const keys = MAY_HOLD_KEY.test(text)
    ? await (await import("./secretlint.ts")).findVendorKeys(text)
    : [];
  const all = [...findTokenShapes(text), ...keys, ...findAssignments(text, kind)];
  const merged: Secret[] = [];
  for (const secret of all.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else merged.push(secret);
  }
  return merged;
}
