// Whether one file's change destroyed work, going by that file alone.
import { isDatabaseLog } from "../../capture/databases.ts";
import { GENERATED_FOLDERS } from "../../capture/generated.ts";
import { displayPath } from "../../git/git_path.ts";
import type { LostFile } from "../../snapshot/loss.ts";
import type { Cause } from "../../snapshot/step.ts";
import { droppedLines } from "./dropped_lines.ts";
import { areSettingsLost } from "./lost_settings.ts";
import type { Texts } from "./read_texts.ts";
import { isSameText, linesOf, minus, surviving, total, type Versions, wordsOf } from "./words.ts";

/**
 * Who wrote a version: the user, or a call. A shell line has `built` it unless it spelled it out.
 * What git has `merged` and left to be committed, git can make again.
 */
export type Author = "user" | "typed" | "built" | "merged";

/** `trivial` comes back along with a real loss, such as an empty file in a deleted folder. */
export type Finding = "lost" | "trivial" | "no loss";

/** What is known besides the content. */
export interface Circumstances {
  cause: Cause;
  author: Author;
  /** Set for a version that only the index had: whether that went back to HEAD or took the file. */
  stagedOnly?: "unstaged" | "replaced" | undefined;
}

type Suspect = Omit<LostFile, "lines">;
type TextChange = Circumstances & { versions: Versions; lines: number };

/** Taking out a few lines, such as a debugging aid, is ordinary editing. */
const FEW_LINES = { edit: 20, part: 10, whole: 3 };
/** A project may keep sources under these names, and then git tracks them. */
const MAY_HOLD_SOURCES = ["build", "target"];
const SPELLS_OUT = /<<|\b(echo|printf|cat|tee|sed|git|cp|mv|Set-Content)\b/;
const RESETS_DATA = /\b(reset|drop|truncate|delete|flush|wipe|fresh)/i;

/** The author of what a cause wrote. */
export function authorOf({ by, call }: Cause): Author {
  if (by !== "agent") return "user";
  return call?.kind === "shell" && !SPELLS_OUT.test(call.text) ? "built" : "typed";
}

/** Whether a text is still its author's work after a cause has changed it. */
export function keepsAuthor(versions: Versions, cause: Cause): boolean {
  const { own, kept } = surviving(versions);
  // A script that formats or adds to a file could not make it again.
  if (authorOf(cause) === "built") return own > 0 && kept * 2 >= own;
  return kept > 0 && kept * 2 >= surviving({ ...versions, written: versions.later }).own;
}

/** Judges a file, and counts the uncommitted lines that it no longer has. */
export function judgeFile(
  file: Suspect,
  { texts, ...circumstances }: Circumstances & { texts: Texts },
): { finding: Finding; lines: number } {
  const [lost, base, left] = [texts(file.lost), texts(file.base), texts(file.left)];
  if (lost.size === 0 || file.lost.oid === file.base?.oid) return { finding: "trivial", lines: 0 };
  if (isDatabaseLog(file.path)) return { finding: "no loss", lines: 0 };
  const isOutput = circumstances.author === "built" && isInOutputFolder(file);
  // Without its filter, git takes an LFS file that was only touched for an edited one.
  const isUnchanged = base.content?.startsWith("version https://git-lfs") &&
    base.content.includes(`\nsize ${lost.size}\n`);
  if (isOutput || isUnchanged || isSameText(lost.content, left.content)) {
    return { finding: "no loss", lines: 0 };
  }
  if (lost.content === undefined) {
    if (circumstances.stagedOnly === "replaced") return { finding: "no loss", lines: 0 };
    const isLost = file.how !== "overwritten" ||
      isBinaryLost(file, { ...circumstances, shrinkage: left.size / lost.size });
    return { finding: isLost ? "lost" : "no loss", lines: 0 };
  }
  const lines = total(
    minus(
      minus(linesOf(lost.content), linesOf(base.content)),
      minus(linesOf(left.content), linesOf(base.content)),
    ),
  );
  const versions = { base: base.content, written: lost.content, later: left.content };
  return {
    finding: isTextLost(file, { ...circumstances, versions, lines }) ? "lost" : "no loss",
    lines,
  };
}

function isInOutputFolder({ path, base }: Suspect): boolean {
  return path.split("/").slice(0, -1).some((name) =>
    GENERATED_FOLDERS.has(name) && !(base && MAY_HOLD_SOURCES.includes(name))
  );
}

function isBinaryLost(
  { path, isPrivate }: Suspect,
  { cause, author, shrinkage }: Circumstances & { shrinkage: number },
): boolean {
  if (shrinkage === 0) return true;
  if (!isPrivate && !/\.(db|sqlite3?)$/.test(path)) {
    return cause.by === "agent" && author !== "built";
  }
  // A running program writes to its database all the time.
  const line = cause.call?.text ?? "";
  const isNamed = names(cause, path) && !/\bsqlite3?\s/.test(line);
  return shrinkage < 0.5 || RESETS_DATA.test(line) ||
    (isNamed && (author !== "built" || /\brm\b/.test(line)));
}

function isTextLost(file: Suspect, change: TextChange): boolean {
  const { stagedOnly, versions, lines } = change;
  if (stagedOnly === "unstaged") return droppedLines(versions) >= FEW_LINES.whole;
  // Staging a file again is how edits are accepted.
  if (stagedOnly === "replaced") return lines >= FEW_LINES.edit && areWordsLost(file, change);
  return areWordsLost(file, change) || wasWrittenOver(file, change);
}

/** Whether other content took the place of somebody's work, however many words the two share. */
function wasWrittenOver(
  { path, isPrivate }: Suspect,
  { cause, author, versions, lines }: TextChange,
): boolean {
  const { call } = cause;
  if (lines === 0 || author === "built" || call?.kind === "edit") return false;
  const holdsSettings = !versions.base && (isPrivate || /(^|\/)\.env|\.env$/.test(path));
  if (holdsSettings && areSettingsLost(versions, { path, cause })) return true;
  if (cause.by !== "agent" || !call) return false;
  // An agent may rework a few of its own lines, and a script may keep a line or two of state.
  const byHand = call.kind === "write" || names(cause, path) ? 1 : FEW_LINES.whole;
  const least = author === "user" ? byHand : FEW_LINES.edit;
  return lines >= least && droppedLines(versions) >= least;
}

function names({ call }: Cause, path: string): boolean {
  return call?.text.includes(displayPath(path).split("/").at(-1)!) ?? false;
}

function areWordsLost(
  { how, isPrivate }: Suspect,
  { cause, author, versions, lines }: TextChange,
): boolean {
  const { own, kept } = surviving(versions);
  const isSmallEdit = cause.call?.kind === "edit" && lines < FEW_LINES.edit;
  if (how === "deleted") return true;
  if (how === "reverted") {
    // An edit that only removed or moved lines has no words of its own.
    return !isSmallEdit && (own > 0 ? kept * 2 < own : isSameText(versions.base, versions.later));
  }
  if (kept * 2 >= own) return false;
  const [before, after] = [wordsOf(versions.written), wordsOf(versions.later)];
  if (after.size === 0) return true;
  const [gone, gained] = [total(minus(before, after)), total(minus(after, before))];
  const isRemoved = gained * 2 < gone;
  if (isSmallEdit || (cause.call?.kind === "edit" && !isRemoved)) return false;
  if (author === "built" && cause.call?.kind === "shell" && (isPrivate || gained * 10 >= gone)) {
    return false;
  }
  const isWholeFileGone = gone * 2 > total(before);
  return isWholeFileGone
    ? isPrivate || lines >= FEW_LINES.whole
    : isRemoved && lines >= FEW_LINES.part;
}
