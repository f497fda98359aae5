// Fits styled lines into a pane. What comes out has no control characters, tabs or line breaks.
import widthOf from "string-width";
import { printable } from "../../lib/system/text.ts";
import { type Line, type Style, styled } from "../output.ts";

const SEGMENTER = new Intl.Segmenter();
/** Measuring a character is slow, and a text has few different ones. */
const widths = new Map<string, number>();

/** A line as rows of at most so many columns; an empty one is one row. */
export function wrapped(line: Line, columns: number): Line[] {
  const rows: Line[][] = [[]];
  let used = 0;
  for (const { style, text } of piecesOf(line)) {
    let run = "";
    const flush = () => rows.at(-1)!.push(style ? styled(style, run) : run);
    for (const character of charactersOf(text)) {
      const width = widths.getOrInsertComputed(character, (one) => widthOf(one));
      if (used > 0 && used + width > columns) {
        flush();
        rows.push([]);
        [run, used] = ["", 0];
      }
      run += character;
      used += width;
    }
    flush();
  }
  return rows;
}

/** A line as one row, ending in `…` if it had to be cut. */
export function cut(line: Line, columns: number): Line {
  const [first, ...rest] = wrapped(line, columns);
  return rest.length === 0 ? first : [wrapped(first, columns - 1)[0], "…"];
}

function piecesOf(line: Line): { style?: Style; text: string }[] {
  if (!line) return [];
  if (Array.isArray(line)) return line.flatMap(piecesOf);
  return [typeof line === "string" ? { text: line } : line];
}

function charactersOf(text: string): Iterable<string> {
  const plain = printable(text).replaceAll("\t", "  ").replaceAll("\n", " ");
  return /^[ -~]*$/.test(plain)
    ? plain
    : Array.from(SEGMENTER.segment(plain), ({ segment }) => segment);
}
