import type { Line } from "../output.ts";

/** Something that a key does with the selected item. */
export interface Action<Result> {
  /** As the footer names it: `Enter`, `^R` for Ctrl-R, or `Enter or ^R`. */
  key: string;
  label: string;
  result: Result;
}

/** One entry of a list to choose from. */
export interface Item<Result> {
  /** Its two lines in the list. */
  lines: [Line, Line];
  /** Names the entry that it is, or is a detail of. */
  group?: string;
  actions: Action<Result>[];
  /** What to show beside the list. */
  preview(signal: AbortSignal): Promise<Line[]>;
}

/** What the user has asked to see. */
export interface Query {
  filter: string;
  /** Whether details, such as a turn's steps, are listed too. */
  isExpanded: boolean;
}

/** Gives the items for a query, no more than are asked for. It ends early once the signal aborts. */
export type Source<Result> = (query: Query, signal: AbortSignal) => AsyncGenerator<Item<Result>>;

/** Whether the texts hold every word of a filter, in any case. */
export function matches(filter: string, texts: (string | null)[]): boolean {
  const all = texts.join(" ").toLowerCase();
  return filter.toLowerCase().split(" ").every((word) => all.includes(word));
}
