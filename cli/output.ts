// All text leaves through here, so nothing from a file name, transcript or remote can drive the terminal.

import { formatJson } from "../lib/system/json.ts";
import { programName } from "../lib/store/program.ts";
import { printable } from "../lib/system/text.ts";
import { writeAll } from "./write_all.ts";

/** A colour or weight. */
export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** A line, perhaps in styled pieces. A false one is left out. */
export type Line = string | { style: Style; text: string } | Line[] | false | null | undefined;

type Stream = typeof Deno.stdout | typeof Deno.stderr;

/** A styled piece of a line. */
export function styled(style: Style, text: string): Line {
  return { style, text };
}

/** Whether a stream gets colour and progress. */
export function isFancy(stream: Stream): boolean {
  return stream.isTerminal() && !Deno.noColor && Deno.env.get("TERM") !== "dumb";
}

/** The width to fit lines into: the terminal's, or 80. */
export function lineWidth(): number {
  return Deno.stdout.isTerminal() && Deno.consoleSize().columns || 80;
}

/** Prints results. */
export function print(lines: Line[]): void {
  write(Deno.stdout, lines);
}

/** Prints messages. */
export function tell(...lines: Line[]): void {
  write(Deno.stderr, lines);
}

/** Prints a result as JSON. */
export function printJson(value: unknown): void {
  writeAll(Deno.stdout, jsonText(value));
}

/** Prints values as a JSON array as they come, so that their number costs no memory. */
export async function printJsonArray(values: AsyncIterable<unknown>): Promise<void> {
  let [text, separator] = ["[", ""];
  for await (const value of values) {
    text += `${separator}\n${jsonText(value).trimEnd()}`.replaceAll("\n", "\n  ");
    separator = ",";
    if (text.length < 2 ** 16) continue;
    writeAll(Deno.stdout, text);
    text = "";
  }
  writeAll(Deno.stdout, `${text}${separator && "\n"}]\n`);
}

/** An error with its next step. */
export function errorLines(
  { message, hint }: { message: string; hint?: string | undefined },
): Line[] {
  return [[styled("red", "error: "), message], hint !== undefined && hintLine(hint)];
}

/** A next step. */
export function hintLine(hint: string): Line {
  return [styled("cyan", "hint: "), runnable(hint)];
}

/** Something that deserves a look. */
export function warningLine(warning: string): Line {
  return [styled("yellow", "warning: "), warning];
}

/** Makes each quoted `specweave` command in a text reach this program, whatever is on `PATH`. */
export function runnable(text: string): string {
  return text.includes("`specweave ")
    ? text.replaceAll("`specweave ", `\`${programName()} `)
    : text;
}

/** Rows as aligned columns; a cell may be styled. */
export function table(rows: (string | [Style, string])[][]): Line[] {
  const textOf = (cell: string | [Style, string]) => typeof cell === "string" ? cell : cell[1];
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, at) => widths[at] = Math.max(widths[at] ?? 0, textOf(cell).length));
  }
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => textOf(cell) !== "");
    return row.slice(0, last + 1).map((cell, at) => {
      const text = at < last ? textOf(cell).padEnd(widths[at]! + 2) : textOf(cell);
      return typeof cell === "string" ? text : styled(cell[0], text);
    });
  });
}

/** Lines as the text that a stream gets. */
export function render(lines: Line[], stream: Stream): string {
  const fancy = isFancy(stream);
  const textOf = (line: Line): string => {
    if (!line) return "";
    if (typeof line === "string") return printable(line);
    if (Array.isArray(line)) return line.map(textOf).join("");
    // Loading `node:util` takes as long as a small save.
    return fancy
      ? process.getBuiltinModule("node:util").styleText(line.style, printable(line.text), {
        validateStream: false,
      })
      : printable(line.text);
  };
  return lines.filter((line) => line || line === "").map((line) => `${textOf(line)}\n`).join("");
}

function write(stream: Stream, lines: Line[]): void {
  writeAll(stream, render(lines, stream));
}

function jsonText(value: unknown): string {
  const escape = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return formatJson(value).replace(/[\x7f-\x9f]/g, escape);
}
