// A task ledger only ever grows: rewinding it would hand out claims that were already decided.

import type { GitPath } from "../../git/git_path.ts";

/** Whether a path is a SpecWeave task ledger. */
export function isLedger(path: GitPath): boolean {
  return /(^|\/)\.specweave\/increments\/.+\/ledger\.jsonl$/.test(path);
}

/** The bytes to append to a ledger so that it holds every event of `want`. */
export function missingEvents(have: string, want: string): string {
  if (want.startsWith(have)) return want.slice(have.length);
  const linesOf = (text: string) =>
    text.replace(/^\xef\xbb\xbf/, "").split(/\r?\n/).filter(Boolean);
  const known = new Set(linesOf(have));
  const added = linesOf(want).filter((line) => !known.has(line)).map((line) => `${line}\n`).join(
    "",
  );
  return added && !have.endsWith("\n") ? `\n${added}` : added;
}
