import type { HistoryEntry, HistoryStep } from "../../lib/history/list.ts";
import type { Listing } from "../../lib/history/list_worktrees.ts";
import { tildePath } from "../../lib/system/home.ts";
import { count, oneLine } from "../../lib/system/text.ts";
import { type Line, styled } from "../output.ts";
import { fitted } from "../width.ts";

/** One line of the history, before it is aligned. */
export interface Row {
  id: string;
  /** A step under its turn. */
  isInner: boolean;
  when: string;
  who: string;
  change: string;
  isLoss: boolean;
  what: string;
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const WORDS: Record<HistoryEntry["kind"], string> = {
  turn: "",
  edits: "edits between turns",
  save: "saved",
  command: "",
};
const HEADER: Row = {
  id: "ID",
  isInner: false,
  when: "WHEN",
  who: "WHO",
  change: "CHANGE",
  isLoss: false,
  what: "WHAT",
};

/** A local time, with its day unless that is today. */
export function clockTime(at: string): string {
  const time = new Date(at);
  const clock = [time.getHours(), time.getMinutes()].map((part) => String(part).padStart(2, "0"))
    .join(":");
  return time.toDateString() === new Date().toDateString()
    ? clock
    : `${MONTHS[time.getMonth()]} ${time.getDate()} ${clock}`;
}

/** The rows of some entries: under each its losses, or with `steps` all its steps. */
export function historyRows(entries: HistoryEntry[], { steps }: { steps: boolean }): Row[] {
  return entries.flatMap((entry) => {
    const what = entry.what === null
      ? WORDS[entry.kind]
      : entry.kind === "command"
      ? entry.what
      : `"${entry.what}"`;
    const inner = entry.steps.filter(({ lost }) =>
      lost || (steps && (entry.kind === "turn" || entry.steps.length > 1))
    );
    return [
      { ...rowOf(entry), what: entry.trigger === "handoff" ? "handed off" : what },
      ...inner.map((step) => ({ ...rowOf(step), isInner: true, who: "" })),
    ];
  });
}

/** Rows as aligned lines that fit a width, under their header. */
async function alignedRows(rows: Row[], width: number): Promise<Line[]> {
  const idOf = ({ id, isInner }: Row) => isInner ? `  ${id}` : id;
  const all = [HEADER, ...rows];
  const widths = [idOf, ({ when }: Row) => when, ({ who }: Row) => who, ({ change }: Row) => change]
    .map((cell) => all.reduce((most, row) => Math.max(most, cell(row).length + 2), 0));
  const room = Math.max(8, widths.reduce((left, used) => left - used, width));
  return await Array.fromAsync(all, async (row): Promise<Line> => {
    const [id, when, who, change] = [idOf(row), row.when, row.who, row.change].map((cell, at) =>
      at < 3 || row.what ? cell.padEnd(widths[at]!) : cell
    );
    const what = await fitted(oneLine(row.what), room);
    if (row === HEADER) return styled("dim", id! + when + who + change + what);
    return [
      styled("yellow", id!),
      when!,
      who!,
      row.isLoss ? styled("red", change!) : change!,
      what,
    ];
  });
}

/** Several worktrees' histories. All but the first are under their path, and with `namesFirst` that too. */
export async function listingLines(
  listings: Listing[],
  { steps, width, namesFirst }: { steps: boolean; width: number; namesFirst: boolean | undefined },
): Promise<Line[]> {
  const blocks = await Array.fromAsync(
    listings.entries(),
    async ([at, { worktree, isGone, entries, lostWithIt }]): Promise<Line[]> => [
      (at > 0 || namesFirst || isGone) &&
      styled("bold", oneLine(tildePath(worktree)) + (isGone ? " (deleted)" : "")),
      lostWithIt &&
      [styled("yellow", lostWithIt.id), "  ", styled("red", `lost ${lostWithIt.lost}`)],
      ...entries.length > 0 ? await alignedRows(historyRows(entries, { steps }), width) : [],
    ],
  );
  return blocks.filter((block) => block.some(Boolean)).flatMap((
    block,
    at,
  ) => [at > 0 && "", ...block]);
}

function rowOf(
  { id, at, by, what, files, added, removed, moved, lost, isBack, late }: HistoryStep,
): Row {
  const lines = added + removed > 0 ? [added > 0 && `+${added}`, removed > 0 && `-${removed}`] : [];
  const size = files > 0
    ? [count(files, "file"), ...lines].filter(Boolean).join(" ")
    : moved
    ? "HEAD moved"
    : "no change";
  return {
    id,
    isInner: false,
    when: clockTime(at),
    who: by,
    change: (lost ? `lost ${lost}${isBack ? ", back" : ""}` : size) + (late ? ", late" : ""),
    isLoss: lost !== null,
    what: what ?? "",
  };
}
