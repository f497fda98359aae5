import type { Secret } from "./secret.ts";

// Secretlint wants each vendor's exact length and checksum, and misses these when they are cut,
// wrapped or of a newer kind. The group named `secret`, if any, is the part to hide.
const SHAPES: [kind: string, pattern: RegExp][] = [
  [
    "api-key",
    /(?<![\w-])sk-(?:(?:ant|proj|or)-(?!your)[\w-]{16,}|[\w-]{0,24}[A-Za-z0-9]{20}[\w-]*)/dg,
  ],
  ["api-key", /(?<![\w-])(?:xai-[A-Za-z0-9]{32,}|AIza[\w-]{35}(?![\w-]))/dg],
  ["api-key", /(?<![\w-])(?:[sr]k_live|vsk)_[A-Za-z0-9]{16,}/dg],
  ["github-token", /(?<![A-Za-z0-9])(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})/dg],
  ["gitlab-token", /(?<![\w-])glpat-[\w-]{20,}/dg],
  ["aws-key", /(?<![\w+/])(?:AKIA|ASIA)[A-Z0-9]{16}(?![\w+/])/dg],
  ["slack-token", /(?<![\w-])xox[abprs]-\d[\w-]{9,}/dg],
  ["jwt", /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/dg],
  ["bearer-token", /\bBearer +(?<secret>(?=[\w.~+/-]{0,64}\d)[\w.~+/-]{16,}=*)/dgi],
  ["basic-auth", /\bAuthorization["']?: *["']?Basic +(?<secret>[A-Za-z0-9+/]{16,}=*)/dgi],
];

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_END = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_BODY = /^(?:[\s>"'+]|\\[rn]|[\w-]+: .*\n)*[A-Za-z0-9+/=]{20,}(?:\s+[A-Za-z0-9+/=]{20,})*/;
const MAX_KEY_LENGTH = 16_384;

/** Finds tokens and private keys by their look alone. */
export function findTokenShapes(text: string): Secret[] {
  const tokens = SHAPES.flatMap(([kind, pattern]) =>
    Array.from(text.matchAll(pattern), ({ indices }) => {
      const [start, end] = indices!.groups?.secret ?? indices![0]!;
      return { kind, start, end };
    })
  );
  const keys = [...text.matchAll(KEY_START)].flatMap(({ index: start, 0: header }) => {
    const after = start + header.length;
    const rest = text.slice(after, after + MAX_KEY_LENGTH);
    // The header alone is in every program that reads keys.
    const body = KEY_BODY.exec(rest);
    if (!body) return [];
    const footer = KEY_END.exec(rest);
    const length = footer ? footer.index + footer[0].length : body[0].length;
    return [{ kind: "private-key", start, end: after + length }];
  });
  return [...tokens, ...keys];
}
