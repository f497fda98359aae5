import type { Secret, TextKind } from "./secret.ts";

const NAME = /pass(?:word|wd|phrase)|_pass|secret|token|(?:api|access|private|secret|auth)[_-]?key/;
const SIGN = /["']?(?:: ?(?:string|str))?[ \t]{0,20}(?::=|=>|=|:)[ \t]{0,20}| is /;
const VALUE = /"(?<double>[^"\n]{1,256})"|'(?<single>[^'\n]{1,256})'|`(?<tick>[^`\n]{1,256})`/;
const BARE = /(?<bare>[^\s"'`=][^\s"'`]{0,255})/;
const ASSIGNMENT = new RegExp(
  `(?<name>${NAME.source})(?<sign>${SIGN.source})(?:${VALUE.source}|${BARE.source})`,
  "dgi",
);
const IN_URL = /:\/\/[^\s/:@"'`]{0,128}:(?<password>[^\s/@"'`]{1,128})@(?<host>[\w.-]*)/dg;

/** Stands for a value that comes from elsewhere. */
const REFERENCE = /^[$%<[{(*]|^[~^]\d+\.|\$[{(]|\{\{|%[s(]|#\{|^(?:\.{0,2}|~)\/|^\w+:\/\/|\.\.\.|…/;
/** These tokens name a page of results or a request, and open nothing. */
const NOT_A_CREDENTIAL =
  /(next|page|pagination|continuation|request|client|idempotency)[_-]?token$/i;
const STAND_IN = /example|sample|dummy|fake|placeholder|change.?(me|it)|your|redacted|xxxx|\*\*\*/i;
const KEYWORD =
  /^(string|str|number|int|bool|boolean|any|unknown|null|nil|none|undefined|true|false|await|new|required|optional)$/i;
/** A word of a name or a label, with at most a small number after it. */
const WORD = /^(?:(?:[A-Z]?[a-z]{2,}|[A-Z]{2,}|[vV])\d{0,3}|\d{0,4})$/;
const EXPRESSION = /^[!&]?[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$]|->|::|[([<])/;

interface Assignment {
  isPassword: boolean;
  sign: string;
  value: string;
  quoted: boolean;
  /** The line up to the end of the name, and the rest of the line after the value. */
  before: string;
  after: string;
}

/** Finds literal values given to names such as `password` or `API_KEY`, and passwords in URLs. */
export function findAssignments(text: string, kind: TextKind): Secret[] {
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
  for (const { groups, indices } of text.matchAll(IN_URL)) {
    const { password = "", host = "" } = groups!;
    const isExample = !looksRandom(password, 8) || /^(localhost|127\.)|example/.test(host);
    if (REFERENCE.test(password) || (kind === "code" && isExample)) continue;
    const [start, end] = indices!.groups!.password!;
    secrets.push({ kind: "password", start, end });
  }
  return secrets;
}

function isSecretInProse({ isPassword, sign, value, quoted, before }: Assignment): boolean {
  if (value.length < 4) return false;
  const isPlainWord = /^[A-Za-z_-]+$/.test(value);
  if (sign === " is ") return isPassword ? quoted || !isPlainWord : looksRandom(value, 12);
  // `password: newPassword` and `token=token` pass a variable on.
  if (!quoted && isPlainWord && NAME.test(value.toLowerCase()) && !isEnvStyle(before, sign)) {
    return sign === "=" && isPassword && !/pass/i.test(value);
  }
  if (isPassword) return quoted || !isPlainWord || !sign.includes(" =");
  if (sign === "=" || /key|secret/i.test(before.slice(-6))) {
    return quoted || sign === "=" || !isPlainWord;
  }
  return looksRandom(value, 8);
}

function isSecretInCode({ isPassword, sign, value, quoted, before, after }: Assignment): boolean {
  if (NOT_A_CREDENTIAL.test(before)) return false;
  if (sign === " is " || STAND_IN.test(value) || /[^!-~]/.test(value)) return false;
  // `ok ? "token" : "other"` assigns nothing.
  if (/\? *["'][\w-]*$/.test(before)) return false;
  const isSetting = /^\s*(?:export |ENV |- )?[\w.:/-]+$/.test(before) && /^\s*(#.*)?$/.test(after);
  if ((!quoted && !isSetting) || /^(pass(word)?|secret|test|foo|bar)[\d!]*$/i.test(value)) {
    return false;
  }
  if (!quoted && isEnvStyle(before, sign)) return value.length >= (isPassword ? 6 : 12);
  if (!isPassword) return looksRandom(value, 16);
  if (value.length < 6) return false;
  // Unquoted letters may be a variable; quoted ones a label, a translation or an error code.
  if (/^[A-Za-z_.:/@-]+$/.test(value)) {
    return quoted && value.length >= 12 && !/pass|pw/i.test(value) && /^[a-z-]+$/.test(value);
  }
  return /[A-Za-z]/.test(value) && !/[()[\]{}<>\\|,]/.test(value) || looksRandom(value, 12);
}

/** `DB_PASSWORD=…`, as in a shell or an env file. */
function isEnvStyle(before: string, sign: string): boolean {
  return sign === "=" && /(^|[^\w])[A-Z][A-Z0-9_]*$/.test(before);
}

function looksRandom(value: string, least: number): boolean {
  return value.length >= least && /\d/.test(value) && /[A-Za-z]/.test(value) &&
    /^[\w+/=.~!@#$%^&*-]+$/.test(value) &&
    !value.split(/[-_.:/@#$]|(?<=[a-z\d])(?=[A-Z][a-z])/).every((part) => WORD.test(part));
}
