// deno-lint-ignore no-control-regex
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\))/g;
const CONTROL = /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

/** Text without terminal escapes, control characters or direction overrides; keeps `\n`, `\t`. */
export function printable(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, "").replace(CONTROL, "");
}

/** Printable text on one line, ending in `…` if it had to be cut to `limit` characters. */
export function oneLine(text: string, limit = Infinity): string {
  return clip(printable(text).replace(/\s+/g, " ").trim(), limit);
}

/** Text cut to `limit` characters, the last being `…`. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/\p{Surrogate}$/u, "").trimEnd()}…`;
}

/** The lines of a text as users save it: with or without a BOM, with any line end. */
export function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);
}

/** The line end that a text uses first; `\n` if it has none. */
export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

/** The 1-based number of the line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  return linesOf(text.slice(0, offset)).length;
}

/** `1 file`, `2,000 files`. */
export function count(amount: number, noun: string): string {
  const digits = String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${digits} ${noun}${amount === 1 ? "" : "s"}`;
}

/** The first few items, joined by commas, and how many more there are. */
export function listSome(items: readonly string[], most = 5): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).join(", ") + more;
}
