// Lays the screen out: a title, the list beside the preview, and the keys.
import { type Line, render, styled } from "../output.ts";
import { cut } from "./fit.ts";
import type { ItemList } from "./item_list.ts";
import type { PreviewPane } from "./preview_pane.ts";

/** All that is on the screen. */
export interface View {
  title: string;
  list: ItemList<unknown>;
  pane: PreviewPane;
  /** What the right arrow lists as well, if anything. */
  details?: string | undefined;
  /** The preview has the whole width. */
  isWide: boolean;
}

/** The title and its rule above, and a rule and three lines of keys below. */
const MARGIN = 6;

/** The size of the terminal, and the rows that it leaves for the panes. */
export function screenSize(): { columns: number; paneRows: number } {
  const { columns, rows } = Deno.consoleSize();
  // A serial line or a container's terminal may not know its size.
  return { columns: columns || 80, paneRows: Math.max(2, (rows || 24) - MARGIN) };
}

/** The text that draws the whole screen. */
export function frame({ title, list, pane, details, isWide }: View): string {
  const { columns, paneRows } = screenSize();
  const listWidth = Math.min(56, Math.floor(columns * 0.44));
  const preview = pane.view({ columns: columns - (isWide ? 0 : listWidth + 2), rows: paneRows });
  const left = listRows(list, paneRows);
  // Moving to the column keeps the divider straight, however wide the terminal draws a character.
  const body = Array.from(
    { length: paneRows },
    (_, at) =>
      isWide
        ? textOf(preview.rows[at])
        : `${textOf(cut(left[at], listWidth))}\x1b[${listWidth + 1}G${
          textOf([styled("dim", "│ "), preview.rows[at]])
        }`,
  );
  const { filter } = list.query;
  const rule = (label: string) => styled("dim", (label && ` ${label} ─`).padStart(columns, "─"));
  const above = [
    [styled("bold", title), "  ", filter ? `Filter: ${filter}` : styled("dim", "Type to filter")],
    rule(""),
  ];
  const actions = (list.selected?.actions ?? []).map(({ key, label }) => keyHelp(key, label));
  const below = [rule(preview.position), actions.slice(0, 2), actions.slice(2), [
    keyHelp("Esc", "leave"),
    keyHelp("↑↓", "move"),
    details && keyHelp(list.query.isExpanded ? "←" : "→", details),
    keyHelp("PgUp PgDn", "scroll"),
    keyHelp("Tab", isWide ? "list" : "wide"),
  ]];
  const across = (line: Line) => textOf(cut(line, columns));
  return [...above.map(across), ...body, ...below.map(across)]
    .map((text, at) => `\x1b[${at + 1}H\x1b[K${text}`).join("");
}

function listRows(list: ItemList<unknown>, rows: number): Line[] {
  if (list.items.length === 0) {
    return [styled("dim", list.isComplete ? "  Nothing matches" : "  Searching…")];
  }
  return list.visible(Math.floor(rows / 2)).flatMap((item) =>
    item.lines.map((line, at) => [
      item === list.selected ? styled("cyan", at === 0 ? "> " : "┃ ") : "  ",
      line,
    ])
  );
}

function keyHelp(key: string, label: string): Line {
  return [styled("cyan", key), ` ${label}   `];
}

function textOf(line: Line): string {
  return render([[line]], Deno.stderr).trimEnd();
}
