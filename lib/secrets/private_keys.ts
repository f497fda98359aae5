import type { Secret } from "./secret.ts";

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_END = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_BODY = /^(?:[\s>"'+]|\\[rn]|[\w-]+: .*\n)*[A-Za-z0-9+/=]{20,}(?:\s+[A-Za-z0-9+/=]{20,})*/;
const MAX_KEY_LENGTH = 16_384;

/** Finds private keys in PEM form, with or without their last line. */
export function findPrivateKeys(text: string): Secret[] {
  return [...text.matchAll(KEY_START)].flatMap(({ index: start, 0: header }) => {
    const after = start + header.length;
    const rest = text.slice(after, after + MAX_KEY_LENGTH);
    // The header alone is in every program that reads keys.
    const body = KEY_BODY.exec(rest);
    if (!body) return [];
    const footer = KEY_END.exec(rest);
    const length = footer ? footer.index + footer[0].length : body[0].length;
    return [{ kind: "private-key", start, end: after + length }];
  });
}
