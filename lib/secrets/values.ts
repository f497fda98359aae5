// Tells a credential from what only stands where one would.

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
