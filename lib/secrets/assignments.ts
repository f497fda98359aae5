import type { Secret, TextKind } from "./secret.ts";
import { EXPRESSION, KEYWORD, looksRandom, REFERENCE, STAND_IN } from "./values.ts";

const NAME = /pass(?:word|wd|phrase)|_pass|secret|token|(?:api|access|private|secret|auth)[_-]?key/;
const SIGN = /["']?(?:: ?(?:string|str))?[ \t]{0,20}(?::=|=>|=|:)[ \t]{0,20}| is /;
const VALUE = /"(?<double>[^"\n]{1,256})"|'(?<single>[^'\n]{1,256})'|`(?<tick>[^`\n]{1,256})`/;
const BARE = /(?<bare>[^\s"'`=][^\s"'`]{0,255})/;
const ASSIGNMENT = new RegExp(
  `(?<name>${NAME.source})(?<sign>${SIGN.source})(?:${VALUE.source}|${BARE.source})`,
  "dgi",
);
export const ASSIGNMENT_CUES = ["pass", "secret", "token", "key"];

/** These tokens name a page of results or a request, and open nothing. */
const NOT_A_CREDENTIAL =
  /(next|page|pagination|continuation|request|client|idempotency)[_-]?token$/i;

interface Assignment {
  isPassword: boolean;
  sign: string;
  value: string;
  quoted: boolean;
  /** The line up to the end of the name, and the rest of the line after the value. */
  before: string;
  after: string;
}

/** Finds literal values given to names such as `password` or `API_KEY`. */
export function findAssignments(text: string, kind: TextKind): Secret[] {
  if (!text.includes("=") && !text.includes(":") && !text.includes(" is ")) return [];
  const secrets: Secret[] = [];
  for (const { groups, indices, index } of text.matchAll(ASSIGNMENT)) {
    const form = ["double", "single", "tick", "bare"].find((form) => groups![form] !== undefined)!;
    const quoted = form !== "bare";
    const value = quoted ? groups![form]! : groups![form]!.replace(/[.,;:)\]}]+$/, "");
    const start = indices!.groups![form]![0];
    const end = start + value.length;
    const assignment = {
      isPassword: /pass/i.test(groups!.name!),
      sign: groups!.sign!,
      value,
      quoted,
      before: text.slice(Math.max(0, index - 80), index).split("\n").at(-1)! + groups!.name,
      after: text.slice(end, end + 80).split("\n")[0]!,
    };
    if (REFERENCE.test(value) || KEYWORD.test(value) || (!quoted && EXPRESSION.test(value))) {
      continue;
    }
    if ((kind === "prose" ? isSecretInProse : isSecretInCode)(assignment)) {
      secrets.push({ kind: assignment.isPassword ? "password" : "credential", start, end });
    }
  }
  return secrets;
}

function isSecretInProse({ isPassword, sign, value, quoted, before }: Assignment): boolean {
  if (value.length < 4) return false;
  const isLiteral = quoted || !/^[A-Za-z_-]+$/.test(value);
  if (sign === " is ") return isPassword ? isLiteral : looksRandom(value, 12);
  // `password: newPassword` and `token=token` pass a variable on.
  if (!isLiteral && NAME.test(value.toLowerCase()) && !isEnvStyle(before, sign)) return false;
  if (sign === "=") return true;
  if (isPassword) return isLiteral || !sign.includes(" =");
  // `token` is also a word of parsers and of billing.
  return /token$/i.test(before) ? looksRandom(value, 8) : isLiteral;
}

function isSecretInCode({ isPassword, sign, value, quoted, before, after }: Assignment): boolean {
  if (sign === " is " || NOT_A_CREDENTIAL.test(before) || STAND_IN.test(value)) return false;
  // Spaces or accents make it a label or a translation, and `ok ? "token" : "other"` assigns nothing.
  if (/[^!-~]/.test(value) || /\? *["'][\w-]*$/.test(before)) return false;
  if (!quoted) {
    const isWholeLine = /^\s*(?:export |ENV |- )?[\w.:/-]+$/.test(before) &&
      /^\s*(#.*)?$/.test(after);
    if (!isWholeLine) return false;
    if (isEnvStyle(before, sign)) return value.length >= (isPassword ? 6 : 12);
  }
  if (!isPassword) return looksRandom(value, 16);
  // Without a digit or a symbol it is a variable, a selector or an error code, unless it is a phrase.
  if (/^[A-Za-z_.:/@-]+$/.test(value)) return quoted && /^(?!.*(pass|pw))[a-z-]{12,}$/.test(value);
  return value.length >= 6 && /[A-Za-z]/.test(value) && !/[()[\]{}<>\\|,]/.test(value);
}

/** `DB_PASSWORD=…`, as in a shell or an env file. */
function isEnvStyle(before: string, sign: string): boolean {
  return sign === "=" && /(^|[^\w])[A-Z][A-Z0-9_]*$/.test(before);
}
