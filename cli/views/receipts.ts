import { count, oneLine } from "../../lib/system/text.ts";
import type { Line } from "../output.ts";

const MOST_LISTED = 20;

/** How far a checkpoint is from what is pushed, such as `3 changed files`. */
export function describeState({ files, unpushed }: { files: number; unpushed: number }): string {
  const parts = [
    files > 0 && count(files, "changed file"),
    unpushed > 0 && count(unpushed, "unpushed commit"),
  ];
  return parts.filter(Boolean).join(", ") || "no changes";
}

/** The first of many paths, one to a line after a label, each with its reason if it has one. */
export function pathLines(
  label: Line,
  paths: (string | { path: string; reason: string })[],
): Line[] {
  const describe = (item: (typeof paths)[0]) =>
    typeof item === "string" ? item : `${item.path}: ${item.reason}`;
  const more = paths.length - MOST_LISTED;
  return [...paths.slice(0, MOST_LISTED).map(describe), ...more > 0 ? [`… and ${more} more`] : []]
    .map((text) => ["  ", label, " ", oneLine(text)]);
}
