// Tells a credential from what only stands where one would.
import type { Match } from "./rule.ts";

/** Stands for a value that comes from elsewhere. */
export const REFERENCE =
  /^[$%<[{(*]|^[~^]\d+\.|\$[{(]|\{\{|%[s(]|#\{|^(?:\.{0,2}|~)\/|^\w+:\/\/|\.\.\.|…/;
export const STAND_IN =
  /example|sample|dummy|fake|placeholder|change.?(me|it)|your|redacted|xxxx|\*\*\*|^(pass(word)?|secret|test|foo|bar)[\d!]*$/i;
export const KEYWORD =
  /^(string|str|number|int|bool|boolean|any|unknown|null|nil|none|undefined|true|false|await|new|required|optional)$/i;
export const EXPRESSION = /^[!&]?[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$]|->|::|[([<])/;
/** A word of a name or a label, with at most a small number after it. */
const WORD = /^(?:(?:[A-Z]?[a-z]{2,}|[A-Z]{2,}|[vV])\d{0,3}|\d{0,4})$/;

/** Whether a value of at least this length mixes letters and digits in a way that names do not. */
export function looksRandom(value: string, least: number): boolean {
  return value.length >= least && /\d/.test(value) && /[A-Za-z]/.test(value) &&
    /^[\w+/=.~!@#$%^&*-]+$/.test(value) &&
    !value.split(/[-_.:/@#$]|(?<=[a-z\d])(?=[A-Z][a-z])/).every((part) => WORD.test(part));
}

/** What manuals and local set-ups use, and what opens nothing. */
const WELL_KNOWN =
  /^(postgres|mysql|root|admin|guest|tiger|android|hidden|masked|(my|the|some|db|user)?[_-]?(pass(word|wd)?|pwd|secret|token)|(.)\5+)\d{0,4}$|^\d{1,8}$/i;
/** `userPassword`, `DB_PASS` and `@token@` name a value and are none. */
const NAMES_ONE = /^[A-Za-z_.@-]*(pass|pwd|secret|token|key)[A-Za-z_.@-]*$|^@\w+@$|^__\w+__$/i;

/** Whether a value is a real password, given that its place is one where only a password stands. */
export function isPassword({ value, textKind }: Pick<Match, "value" | "textKind">): boolean {
  if (/^[$%<[{(*]|\$[{(]|\{\{|%[s(]|#\{|\.\.\.|…/.test(value) && !isOddPassword(value)) {
    return false;
  }
  if (KEYWORD.test(value)) return false;
  if (textKind === "prose") return true;
  // A word with accents and no digit is a translation.
  return value.length >= 6 && !/\s/.test(value) && (!/[^!-~]/.test(value) || /\d/.test(value)) &&
    ![STAND_IN, WELL_KNOWN, NAMES_ONE].some((pattern) => pattern.test(value));
}

/** The same for a token, which in code must also look like one. */
export function isToken(match: Match): boolean {
  return isPassword(match) && (match.textKind === "prose" || looksRandom(match.value, 16));
}

/** Starts like a reference, but is none: `$3cr3t!x`, or `%40dmin2024` in a URL. */
function isOddPassword(value: string): boolean {
  return /^(\$\d|%[2-7][\dA-F])[^{}()%$]{5}/.test(value);
}

/** The text that a value stands for in base64; empty if it is not base64. */
export function fromBase64(value: string): string {
  try {
    return new TextDecoder().decode(
      Uint8Array.fromBase64(value.replaceAll("-", "+").replaceAll("_", "/")),
    );
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return "";
  }
}
