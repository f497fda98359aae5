import { editFile } from "../../system/edit_file.ts";
import { ifExists } from "../../system/files.ts";
import { isInside, upwardsFrom } from "../../system/home.ts";
import { proseLines } from "../../system/markdown_lines.ts";
import { lockNamed } from "../../store/named_lock.ts";
import { readStrict } from "../../system/read_strict.ts";
import { lineEndOf, linesOf } from "../../system/text.ts";
import { BLOCK_END, BLOCK_START, INSTRUCTIONS, SKILL_HEADER } from "./instructions.ts";

/** What `update` did, or would do, to one file. */
export interface FileUpdate {
  /** Relative to the project. */
  path: string;
  status: "created" | "updated" | "unchanged" | "skipped";
  removed: string[];
  added: string[];
  reason?: string;
}

const SKILLS = [".claude", ".agents"].map((folder) => `${folder}/skills/sw-handoff/SKILL.md`);
/** The rest of a paragraph: lines up to a blank one, a marker or a heading. */
const PARAGRAPH = String.raw`.*(?:(?:\r\n?|\n)(?!\s*$|<!--|#).+)*`;
const OLD_INSTRUCTION = new RegExp(
  String.raw`^\*\*Handoff(?: in two words)?\.\*\*${PARAGRAPH}`,
  "gm",
);
const OLD_SKILL_TEXT = new RegExp(
  String
    .raw`^## Hand off by itself.*(?:(?:[\r\n][ \t]*)+(?!#{1,2} |<!--)\S.*)*|^To hand off by itself${PARAGRAPH}`,
  "gm",
);
const SECTION =
  /^<!-- SW:SECTION:([\w-]+)[^>]*-->(?:(?!<!-- SW:SECTION:)[^])*?^<!-- SW:END:\1 -->/gm;

/** Writes or refreshes a project's handoff instructions and skill; with `check`, only reports. */
export async function updateProject(
  root: string,
  { check }: { check: boolean },
): Promise<FileUpdate[]> {
  using _alone = check ? undefined : await lockNamed(root);
  const real = (path: string) => ifExists(() => Deno.realPathSync(`${root}/${path}`));
  const isOneFile = real("CLAUDE.md") !== undefined && real("CLAUDE.md") === real("AGENTS.md");
  const edits: [string, (text: string | undefined) => string][] = [
    ["AGENTS.md", (text = "") => withInstructions(text, inSections(text))],
    ["CLAUDE.md", (text = "") => isOneFile ? text : withImport(text)],
    ...SKILLS.map((path): (typeof edits)[0] => [
      path,
      (text = SKILL_HEADER) => withInstructions(text, spans(text, OLD_SKILL_TEXT)),
    ]),
  ];
  // Everything is read first, so that a file that cannot be read stops it all.
  const updates = edits.map(([path, edit]): FileUpdate => {
    const isLinked = upwardsFrom(`${root}/${path}`).some((step) =>
      step.length > root.length && ifExists(() => Deno.lstatSync(step).isSymlink) &&
      (SKILLS.includes(path) || !isInside(real(path) ?? "", root))
    );
    if (isLinked) {
      return { path, status: "skipped", removed: [], added: [], reason: "it is behind a link" };
    }
    const before = readStrict(`${root}/${path}`);
    return describeUpdate(path, [before, edit(before)]);
  });
  for (const [index, [path, edit]] of check ? [] : edits.entries()) {
    if (updates[index]!.status !== "skipped") {
      await editFile(`${root}/${path}`, edit, { mode: 0o666 });
    }
  }
  return updates;
}

type Span = [start: number, end: number];

function spans(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), ({ 0: match, index }) => [index, index + match.length]);
}

/** Outside SpecWeave's markers the same words are the user's own. */
function inSections(text: string): Span[] {
  const sections = spans(text.replace(/^\uFEFF/, "\n"), SECTION);
  return spans(text, OLD_INSTRUCTION).filter(([at]) =>
    sections.some(([start, end]) => start < at && at < end)
  );
}

/** Puts our block where it was, or where the first old text was, or else at the end. */
function withInstructions(text: string, old: Span[]): string {
  const block = INSTRUCTIONS.replaceAll("\n", lineEndOf(text));
  const end = text.indexOf(BLOCK_END);
  const start = end === -1 ? -1 : text.lastIndexOf(BLOCK_START, end);
  const [home, ...rest] = start === -1 ? old : [[start, end + BLOCK_END.length] as Span, ...old];
  if (!home) return appended(text, block);
  return [home, ...rest].sort((a, b) => b[0] - a[0]).reduce(
    (result, span) =>
      result.slice(0, span[0]) + (span === home ? block : "") + result.slice(span[1]),
    text,
  );
}

function withImport(text: string): string {
  const cleaned = inSections(text).reduceRight(
    (rest, [start, end]) => rest.slice(0, start) + rest.slice(end),
    text,
  );
  const isImported = proseLines(cleaned).some((line) => /(^|\s)@(\.\/)?AGENTS\.md\b/.test(line));
  return isImported ? cleaned : appended(cleaned, "@AGENTS.md");
}

function appended(text: string, block: string): string {
  const end = lineEndOf(text);
  const gap = text.trim() === "" ? "" : text.endsWith(end) ? end : end + end;
  return text + gap + block + end;
}

function describeUpdate(path: string, [before, after]: [string | undefined, string]): FileUpdate {
  const [old, fresh] = [new Set(linesOf(before ?? "")), new Set(linesOf(after))];
  const status = before === after ? "unchanged" : before === undefined ? "created" : "updated";
  return { path, status, removed: [...old.difference(fresh)], added: [...fresh.difference(old)] };
}
