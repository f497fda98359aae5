// Whether one file's change destroyed work, going by that file alone.
import { isDatabaseLog } from "../../capture/databases.ts";
import { GENERATED_FOLDERS } from "../../capture/generated.ts";
import { displayPath } from "../../git/git_path.ts";
import type { LostFile } from "../../snapshot/loss.ts";
import type { Cause } from "../../snapshot/step.ts";
import type { Texts } from "./read_texts.ts";
import { isSameText, linesOf, minus, surviving, total, wordsOf } from "./words.ts";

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
}

/** Taking out a few lines, such as a debugging aid, is ordinary editing. */
const FEW_LINES = { edit: 20, part: 10, whole: 3 };
const SPELLS_OUT = /<<|\b(echo|printf|cat|tee|sed|git|cp|mv|Set-Content)\b/;
const RESETS_DATA = /\b(reset|drop|truncate|delete|flush|wipe|fresh)/i;

/** The author of what a cause wrote. */
export function authorOf({ by, call }: Cause): Author {
  if (by !== "agent") return "user";
  return call?.kind === "shell" && !SPELLS_OUT.test(call.text) ? "built" : "typed";
}

/** Judges a file, and counts the uncommitted lines that it no longer has. */
export function judgeFile(
  file: Omit<LostFile, "lines">,
  { texts, ...circumstances }: Circumstances & { texts: Texts },
): { finding: Finding; lines: number } {
  const [lost, base, left] = [texts(file.lost), texts(file.base), texts(file.left)];
  if (lost.size === 0 || file.lost.oid === file.base?.oid) return { finding: "trivial", lines: 0 };
  if (isDatabaseLog(file.path)) return { finding: "no loss", lines: 0 };
  const isOutput = circumstances.author === "built" &&
    file.path.split("/").slice(0, -1).some((name) => GENERATED_FOLDERS.has(name));
  // Without its filter, git takes an LFS file that was only touched for an edited one.
  const isUnchanged = base.content?.startsWith("version https://git-lfs") &&
    base.content.includes(`\nsize ${lost.size}\n`);
  if (isOutput || isUnchanged || isSameText(lost.content, left.content)) {
    return { finding: "no loss", lines: 0 };
  }
  if (lost.content === undefined) {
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

function isBinaryLost(
  { path, isPrivate }: Omit<LostFile, "lines">,
  { cause, author, shrinkage }: Circumstances & { shrinkage: number },
): boolean {
  if (shrinkage === 0) return true;
  if (!isPrivate && !/\.(db|sqlite3?)$/.test(path)) {
    return cause.by === "agent" && author !== "built";
  }
  // A running program writes to its database all the time.
  const line = cause.call?.text ?? "";
  const isNamed = line.includes(displayPath(path).split("/").at(-1)!) && !/\bsqlite3?\s/.test(line);
  return shrinkage < 0.5 || RESETS_DATA.test(line) ||
    (isNamed && (author !== "built" || /\brm\b/.test(line)));
}

function isTextLost(
  { how, isPrivate }: Omit<LostFile, "lines">,
  { cause, author, versions, lines }: Circumstances & {
    versions: Parameters<typeof surviving>[0];
    lines: number;
  },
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
