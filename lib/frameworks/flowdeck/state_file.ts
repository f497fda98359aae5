// STATE.md looks like YAML, but FlowDeck reads and writes it line by line, and so do we.
import { parseJson } from "../../system/json.ts";
import { proseLines } from "../../system/markdown_lines.ts";
import { lineEndOf, linesOf, printable } from "../../system/text.ts";

/** What we use of STATE.md. */
export interface State {
  topic: string | undefined;
  /** In lower case. */
  status: string | undefined;
  steps: string[];
  blockers: string[];
}

const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+(.*)/;
const NOTHING = /^[_*(\s]{0,4}(none|null|n\/a|no blockers|-|~)?[_*).\s]{0,4}$/i;

/** Reads the keys, the last of each winning, and the Blockers section. */
export function parseState(text: string): State {
  const lines = linesOf(text).map(printable);
  const read = (key: string) => {
    const at = keyLines(lines, key).at(-1);
    return at === undefined
      ? { value: "", items: [] }
      : { value: valueOf(lines[at]!), items: itemsUnder(lines, at) };
  };
  const scalar = (key: string) => {
    const value = unquoted(read(key).value.replace(/\s#\s.*/, ""));
    return /^(none|null|~)?$/i.test(value) ? undefined : value;
  };
  const list = (key: string) => [...inlineList(read(key).value), ...read(key).items.map(unquoted)];
  const blockers = [...list("blockers"), ...sectionBullets(text)].filter((item) =>
    !NOTHING.test(item)
  );
  return {
    topic: scalar("topic"),
    status: scalar("status")?.toLowerCase(),
    steps: list("steps_complete").flatMap((step) =>
      step.toLowerCase().match(/\d+(?:[a-z]\b|(?:\.\d+)+)?/g) ?? []
    ),
    blockers: [...new Set(blockers)],
  };
}

/**
 * Sets keys and leaves every other line as it is. Every line of a repeated key is set, because
 * FlowDeck writes the first and reads the last.
 */
export function setKeys(text: string, values: Record<string, string | undefined>): string {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const end = lineEndOf(text);
  const rows: string[] = text.slice(bom.length).match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? [];
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined) continue;
    const lines = rows.map((row) => printable(row.replace(/[\r\n]+$/, "")));
    const found = keyLines(lines, key);
    const line = `${key}: ${value}`;
    for (const at of found.toReversed()) {
      const length = 1 +
        (key === "steps_complete"
          ? itemsUnder(lines, at).filter((item) => /^["']?\d\w*["']?$/.test(item)).length
          : 0);
      rows.splice(at, length, line + /[\r\n]*$/.exec(rows[at]!)![0]);
    }
    if (found.length > 0) continue;
    const frontMatterEnd = lines[0] === "---" ? lines.indexOf("---", 1) : -1;
    if (frontMatterEnd > 0) rows.splice(frontMatterEnd, 0, line + end);
    else if (/[^\r\n]$/.test(rows.at(-1) ?? "")) {
      rows.splice(-1, 1, rows.at(-1) + end, line);
    } else rows.push(line + end);
  }
  return bom + rows.join("");
}

/** A list of steps in the one form that FlowDeck's own tool can update. */
export function formatSteps(steps: string[]): string {
  return `[${steps.join(", ")}]`;
}

/** Where a key stands. Another case or spacing counts only if it stands nowhere exactly. */
function keyLines(lines: string[], key: string): number[] {
  const where = (pattern: RegExp) => lines.flatMap((line, at) => pattern.test(line) ? [at] : []);
  const exact = where(new RegExp(`^${key}:`));
  return exact.length > 0 ? exact : where(new RegExp(`^${key}\\s*:`, "i"));
}

function valueOf(line: string): string {
  return line.slice(line.indexOf(":") + 1).trim();
}

/** The items of a YAML list on the lines after a key without a value. */
function itemsUnder(lines: string[], at: number): string[] {
  const items: string[] = [];
  if (valueOf(lines[at]!) !== "") return items;
  for (let item; (item = BULLET.exec(lines[++at] ?? "")?.[1]) !== undefined;) {
    items.push(item.trim());
  }
  return items;
}

function inlineList(value: string): string[] {
  const inner = /^\[(.*)\](?:\s+#.*)?$/.exec(value)?.[1]?.trim();
  if (inner === undefined) return [unquoted(value)];
  const parsed = parseJson(`[${inner}]`);
  if (Array.isArray(parsed)) {
    return parsed.map((item) => typeof item === "string" ? item : JSON.stringify(item));
  }
  // FlowDeck does not escape quotes inside a value, so only a comma between two quotes separates.
  return inner.split(/^["'“]/.test(inner) ? /(?<=["'”])\s*,\s*(?=["'“])/ : ",").map(unquoted);
}

function sectionBullets(text: string): string[] {
  const bullets: string[] = [];
  let inside = false;
  let previous = "";
  for (const line of proseLines(text)) {
    const bullet = BULLET.exec(line)?.[1];
    if (/^\s{0,3}#/.test(line)) inside = /^\s*#+\s*blockers[\s:#]*$/i.test(line);
    else if (inside && bullet) bullets.push(bullet);
    else if (inside && previous && /^\s+\S/.test(line) && bullets.length > 0) {
      bullets.push(`${bullets.pop()} ${line.trim()}`);
    }
    previous = line;
  }
  return bullets;
}

function unquoted(value: string): string {
  return value.trim().replace(/^["“](.*)["”]$|^'(.*)'$/, "$1$2");
}
