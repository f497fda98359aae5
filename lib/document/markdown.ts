import { oneLine } from "../system/text.ts";

/** A section, or nothing if it has no content. */
export function section(title: string, blocks: (string | false | undefined)[]): string {
  const body = blocks.filter(Boolean).join("\n\n");
  return body && `## ${title}\n\n${body}`;
}

/** A document from its blocks; empty ones are left out. */
export function page(blocks: string[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** A list of the items, and a last one that says how many `more` there are. */
export function bullets(items: (string | false | undefined)[], more = 0): string {
  return [...items, more > 0 && `… and ${more} more`]
    .flatMap((item) => item ? `- ${item}` : []).join("\n");
}

/** Somebody's words, which cannot pass for a heading of ours. Keeps the first and last lines. */
export function quote(text: string, maxLines = 12): string {
  const lines = text.split("\n").filter((line) => line.trim());
  if (lines.length > maxLines) lines.splice(maxLines / 2, lines.length - maxLines + 1, "[…]");
  return lines.map((line) => `> ${line}`).join("\n");
}

/** A name as inline code, whatever it holds. */
export function code(name: string): string {
  const text = oneLine(name, 160);
  const longest = Math.max(0, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length));
  const fence = "`".repeat(longest + 1);
  return longest > 0 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

/** Commands as an indented block, which nothing in them can close. */
export function commands(lines: string[]): string {
  return lines.join("\n").replace(/^/gm, "    ");
}
