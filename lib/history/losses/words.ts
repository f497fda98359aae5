// Work is measured in words, not lines, so that reformatting a file loses none of it.

/** How often each word stands in a text. */
export type Words = Map<string, number>;

/** A version of a file, as far as losses are concerned. */
export interface Text {
  size: number;
  /** Its bytes, one to a character; absent for a binary or very large file. */
  content?: string | undefined;
}

/** A file as it was committed, as it was written since, and as it is later. */
export type Versions = Record<"base" | "written" | "later", string | undefined>;

const WORD = /[\w\x80-\xff]+/g;

/** The words of a text. */
export function wordsOf(content = ""): Words {
  const words: Words = new Map();
  for (const word of content.match(WORD) ?? []) words.set(word, (words.get(word) ?? 0) + 1);
  return words;
}

/** The lines of a text that are not blank, without their indentation. */
export function linesOf(content = ""): Words {
  const lines: Words = new Map();
  for (const line of content.split("\n")) {
    const text = line.trim();
    if (text) lines.set(text, (lines.get(text) ?? 0) + 1);
  }
  return lines;
}

/** What `words` has more of than `others`. */
export function minus(words: Words, others: Words): Words {
  const rest: Words = new Map();
  for (const [word, count] of words) {
    if (count > (others.get(word) ?? 0)) rest.set(word, count - (others.get(word) ?? 0));
  }
  return rest;
}

/** How many there are in all. */
export function total(words: Words): number {
  return words.values().reduce((sum, count) => sum + count, 0);
}

/** How many words `written` added to `base`, and how many of those `later` still has. */
export function surviving({ base, written, later }: Versions): { own: number; kept: number } {
  const committed = wordsOf(base);
  const own = minus(wordsOf(written), committed);
  return {
    own: total(own),
    kept: total(own) - total(minus(own, minus(wordsOf(later), committed))),
  };
}

/** Whether two texts differ only in their line ends. */
export function isSameText(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a.replaceAll("\r\n", "\n") === b?.replaceAll("\r\n", "\n");
}
