import type { Receipt, Trigger } from "../../lib/history/receipt.ts";
import { count, oneLine } from "../../lib/system/text.ts";
import { formatAge } from "../../lib/system/units.ts";
import type { Line } from "../output.ts";

const TRIGGERS: Partial<Record<Trigger, string>> = {
  "session-start": "start",
  "session-end": "end",
};
const MOST_LISTED = 20;

/** The size of a checkpoint's change, such as `3 files +10 -2`. */
export function describeSize({ files, added, removed, unpushed }: Receipt): string {
  if (files > 0) return `${count(files, "file")} +${added} -${removed}`;
  return unpushed > 0 ? `${unpushed} unpushed` : "no changes";
}

/** Id, age, tool, trigger, size and request of each checkpoint, cut to fit `width` when aligned. */
export function receiptRows(receipts: Receipt[], width: number): string[][] {
  const rows = [
    ["ID", "AGE", "TOOL", "TRIGGER", "CHANGE"],
    ...receipts.map((receipt) => {
      const { id, savedAt, tool, trigger } = receipt;
      return [
        id,
        formatAge(savedAt).replace(" ago", ""),
        tool ?? "-",
        TRIGGERS[trigger] ?? trigger,
        describeSize(receipt),
      ];
    }),
  ];
  const widths = rows[0]!.map((_, at) =>
    rows.reduce((most, row) => Math.max(most, row[at]!.length), 0)
  );
  const room = Math.max(8, widths.reduce((left, used) => left - used - 2, width));
  return rows.map((row, at) => [
    ...row.map((cell, column) => cell.padEnd(widths[column]!)),
    at === 0 ? "REQUEST" : fitted(receipts[at - 1]!.request ?? "", room),
  ]);
}

/** The first of many paths, one to a line after a label, each with its reason if it has one. */
export function pathLines(
  label: Line,
  paths: (string | { path: string; reason: string })[],
): Line[] {
  const describe = (item: (typeof paths)[0]) =>
    typeof item === "string" ? item : `${item.path}: ${item.reason}`;
  const more = paths.length - MOST_LISTED;
  return [...paths.slice(0, MOST_LISTED).map(describe), ...more > 0 ? [`… and ${more} more`] : []]
    .map((text) => ["  ", label, " ", oneLine(text)]);
}

/** Chinese, Japanese, Korean and emoji take two columns each. */
function fitted(text: string, columns: number): string {
  const wide = text.slice(0, columns).match(/[\u1100-\u115f\u2e80-\ud7a3\uff00-\uff60]/g)?.length ??
    0;
  return oneLine(text, Math.max(columns - wide, columns >> 1));
}
