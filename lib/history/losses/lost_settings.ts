// In a file of settings the work is the values: the keys and comments come from a template.
import { displayPath, type GitPath } from "../../git/git_path.ts";
import type { Cause } from "../../snapshot/step.ts";
import type { Versions } from "./words.ts";

const SETTING = /^[ \t]*(?:export[ \t]+)?["']?([\w.-]+)["']?[ \t]*[=:](.*)$/gm;
const PLACEHOLDER =
  /^$|^<.*>$|^(x{3,}|\*{3,}|\.{3}|todo)$|change.?(me|this|it)|replace.?me|placeholder|\byour[\W_]|_here$/i;
const COPY = /\b(?:cp|copy|Copy-Item)\s[^;&|\n]*/g;

/** Whether the values of `KEY=value` lines were thrown away, and not just one or two edited. */
export function areSettingsLost(
  { written, later = "" }: Versions,
  { path, cause }: { path: GitPath; cause: Cause },
): boolean {
  const real = settingsOf(written).filter(([, value]) => !PLACEHOLDER.test(value));
  const now = settingsOf(later);
  const values = new Set(now.map(([, value]) => value));
  const blank = new Set(now.filter(([, value]) => PLACEHOLDER.test(value)).map(([key]) => key));
  const gone = real.filter(([, value]) => !values.has(value));
  const blanked = gone.filter(([key]) => blank.has(key));
  // Between calls a running program rewrites its state, and the user edits on purpose.
  if (cause.by !== "agent") return blanked.length > 1;
  return blanked.length > 0 || (gone.length > 0 && copiesOnto(cause.call?.text ?? "", path)) ||
    (gone.length > 1 && gone.length * 2 > real.length);
}

function settingsOf(text = ""): [key: string, value: string][] {
  return Array.from(
    text.matchAll(SETTING),
    ([, key, value]) => [key!, value!.trim().replace(/^["']|["']?,?$/g, "")],
  );
}

function copiesOnto(line: string, path: GitPath): boolean {
  const nameOf = (text: string) => text.trim().replace(/["']/g, "").split(/[\s/\\]/).at(-1);
  return line.matchAll(COPY).some(([copy]) => nameOf(copy) === nameOf(displayPath(path)));
}
