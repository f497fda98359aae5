import { linesOf, printable } from "./text.ts";

/** The lines of a Markdown text, without pasted terminal colours. Those inside code fences are made empty. */
export function proseLines(text: string): string[] {
  let fence: string | undefined;
  return linesOf(text).map(printable).map((line) => {
    const [, marker, rest = ""] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (fence === undefined) {
      if (!marker || rest.includes("`")) return line.replaceAll("\u00A0", " ").trimEnd();
      fence = marker;
    } else if (marker?.startsWith(fence) && rest.trim() === "") fence = undefined;
    return "";
  });
}
