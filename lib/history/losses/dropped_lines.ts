// Counting words cannot tell a line that was edited from one that made way for another, since
// unrelated lines of code share many words. This follows each line.
import { linesOf, minus, total, type Versions, type Words, wordsOf } from "./words.ts";

/** Of more lines than these, only a sample is followed. */
const MOST = { missing: 200, fresh: 2000 };

/**
 * How many of the lines that `written` added to `base` are in `later` neither reformatted nor
 * edited; 0 unless that is most of them.
 */
export function droppedLines({ base, written, later }: Versions): number {
  const [committed, was, now] = [linesOf(base), linesOf(written), linesOf(later)];
  const own = withWords(minus(was, committed));
  const missing = listOf(minus(own, minus(now, committed)));
  if (missing.length * 2 <= total(own)) return 0;
  const added = listOf(withWords(minus(minus(now, was), committed)));
  const reformatted = squeezed(added.join(""));
  const fresh = new Set(added.slice(0, MOST.fresh).map((line) => wordsOf(line)));
  const every = Math.ceil(missing.length / MOST.missing);
  const sample = missing.filter((_, at) => at % every === 0);
  const gone = sample.filter((line) => {
    if (reformatted.includes(squeezed(line))) return false;
    const words = wordsOf(line);
    const edited = fresh.values().find((other) => areAlike(words, other));
    return !(edited && fresh.delete(edited));
  });
  const dropped = Math.round(missing.length * gone.length / sample.length);
  return dropped * 2 > total(own) ? dropped : 0;
}

/** A closing brace is nobody's work. */
function withWords(lines: Words): Words {
  return new Map(lines.entries().filter(([line]) => /[\w\x80-\xff]/.test(line)));
}

function listOf(lines: Words): string[] {
  return [...lines].flatMap(([line, count]) => Array<string>(count).fill(line));
}

function squeezed(text: string): string {
  return text.replace(/[^\w\x80-\xff]+/g, "");
}

/** Whether at least half of a line's words are in another. */
function areAlike(words: Words, other: Words): boolean {
  let balance = 0;
  for (const [word, count] of words) balance += 2 * Math.min(count, other.get(word) ?? 0) - count;
  return balance >= 0;
}
