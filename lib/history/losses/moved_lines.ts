import type { Git } from "../../git/git.ts";
import type { LostFile } from "../../snapshot/loss.ts";
import type { FileDifference } from "../compare.ts";
import { withTexts } from "./read_texts.ts";
import { linesOf, minus, total, type Words } from "./words.ts";

/** Text that was moved is looked for among so many other files. */
const MOST_SEARCHED = 200;

/** Without those whose lines have mostly gone into other files, as when one is split or renamed and edited. */
export async function withoutMoved(
  lost: LostFile[],
  { reader, others }: { reader: Git; others: FileDifference[] },
): Promise<LostFile[]> {
  const paths = new Set(lost.map(({ path }) => path));
  const written = others.filter(({ path, to }) => to && !paths.has(path)).slice(0, MOST_SEARCHED);
  if (lost.length === 0 || written.length === 0) return lost;
  const gained: Words = new Map();
  for await (
    const [{ from, to }, texts] of withTexts(written, {
      reader,
      versionsOf: ({ from, to }) => [from, to],
    })
  ) {
    for (const [line, count] of minus(linesOf(texts(to).content), linesOf(texts(from).content))) {
      gained.set(line, (gained.get(line) ?? 0) + count);
    }
  }
  const rest: LostFile[] = [];
  for await (
    const [file, texts] of withTexts(lost, {
      reader,
      versionsOf: ({ lost, base, left }) => [lost, base, left],
    })
  ) {
    const own = minus(linesOf(texts(file.lost).content), linesOf(texts(file.base).content));
    // A closing brace is in every file.
    for (const line of own.keys()) if (!/[\w\x80-\xff]/.test(line)) own.delete(line);
    const removed = minus(own, linesOf(texts(file.left).content));
    const moved = total(removed) - total(minus(removed, gained));
    if (moved === 0 || moved * 2 < total(removed)) rest.push(file);
  }
  return rest;
}
