import { isAscii } from "../lib/system/bytes.ts";
import { clip } from "../lib/system/text.ts";

/** A line of text, cut to take at most so many columns of a terminal. */
export async function fitted(text: string, columns: number): Promise<string> {
  // Loading Unicode's tables takes longer than the rest of a listing.
  if (isAscii(text.replaceAll("…", ""))) return clip(text, columns);
  const { default: widthOf } = await import("string-width");
  if (widthOf(text) <= columns) return text;
  let cut = "";
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (widthOf(cut + segment) >= columns) break;
    cut += segment;
  }
  return `${cut.trimEnd()}…`;
}
