import type { HeadPreview, Preview } from "../../lib/restore/preview.ts";
import { programName } from "../../lib/store/program.ts";
import { count } from "../../lib/system/text.ts";
import { type Line, styled } from "../output.ts";
import { pathLines } from "./receipts.ts";

/** What a restore or pickup changes. */
export function previewLines(preview: Preview): Line[] {
  const { write, index, heads, spared, blocked } = preview;
  const lines = [
    ...heads.flatMap(headLines),
    ...pathLines(styled("green", "write "), write),
    ...pathLines(styled("red", "delete"), preview.delete),
    index.length > 0 && `  index  set the staged state of ${count(index.length, "path")}`,
    ...pathLines(styled("dim", "keep  "), spared),
    ...pathLines(styled("yellow", "cannot"), blocked),
  ].filter(Boolean);
  return lines.length > 0 ? lines : ["  Nothing differs."];
}

/** The command that takes a restore or pickup back. */
export function undoCommand(undoId: string): string {
  return `${programName()} checkpoint restore ${undoId} --yes`;
}

function headLines({ repository, outcome, head, branch, spareBranches }: HeadPreview): Line[] {
  const label = ["  ", styled("cyan", "HEAD  "), repository === "." ? " " : ` in ${repository} `];
  const place = `${branch ?? "a detached commit"}${head ? ` at ${head.slice(0, 7)}` : ""}`;
  return [
    outcome === "moves" && [label, `goes to ${place}`],
    outcome === "stays" && [label, `stays on ${place}, which is not the saved commit`],
    ...spareBranches.map((name) => `  branch ${name} gets the saved commits`),
  ];
}
