import { join, sep } from "node:path";
import type { DiffOptions } from "../../lib/history/diff.ts";
import type { HistoryEntry } from "../../lib/history/list.ts";
import type { Context } from "../../lib/history/worktree_history.ts";
import { oneLine } from "../../lib/system/text.ts";
import { styled } from "../output.ts";
import { historyRows, type Row } from "../views/history.ts";
import { diffLines } from "./diff_lines.ts";
import { type Action, type Item, matches, type Query } from "./item.ts";

/** What the user chose to do. */
export interface Choice {
  action: "restore" | "undo" | "recover";
  id: string | undefined;
  isTurn?: boolean;
}

/** What a row stands for. */
interface Span {
  kind: "turn" | "step" | "steps";
  /** The checkpoint before its first change. */
  before: string;
}

/** An entry's items: itself and its losses, or the steps that a query asks for. */
export function historyItems(
  entry: HistoryEntry,
  { context, worktree, paths, query: { filter, isExpanded }, hasLoss }: {
    context: Context;
    worktree: string;
    paths: string[];
    query: Query;
    /** Whether any loss is open. */
    hasLoss: boolean;
  },
): Item<Choice>[] {
  const rows = historyRows([entry], { steps: isExpanded || filter !== "" });
  const isFound = ({ id, when, change, what }: Row) =>
    matches(filter, [id, when, entry.by, change, what]);
  // A turn that is found keeps its losses under it.
  const isListed = (row: Row) => isFound(row) || (isFound(rows[0]!) && (isExpanded || row.isLoss));
  return rows.filter(isListed).map((row) => {
    const span = spanOf(row, entry);
    const indent = row.isInner ? "  " : "";
    const change = row.isLoss ? styled("red", row.change) : row.change;
    // Tools name files in full, and the list has room only for the part that differs.
    const what = oneLine(row.what.replaceAll(join(worktree, sep), ""), 300);
    const compared: Pick<DiffOptions, "id" | "against"> = span.kind === "steps"
      ? { id: span.before, against: { id: row.id } }
      : { id: row.id, against: span.kind };
    return {
      group: entry.steps.at(-1)!.id,
      lines: [
        [indent, styled("dim", `${row.when} `), row.who && `${row.who} `, change],
        [indent, what || styled("dim", entry.by === "you" ? "by hand" : row.id)],
      ],
      actions: actionsOf(row, { span, hasLoss }),
      preview: async (signal) => [
        [styled("yellow", row.id), ` ${row.when} ${entry.by} `, change],
        what || undefined,
        ...await diffLines({ ...context, signal }, { ...compared, paths }),
      ],
    };
  });
}

function spanOf(row: Row, { kind, steps }: HistoryEntry): Span {
  if (row.isInner) return { kind: "step", before: `${row.id}^` };
  const before = `${steps.at(-1)!.id}^`;
  if (kind === "turn") return { kind, before };
  return { kind: steps.length > 1 ? "steps" : "step", before };
}

function actionsOf(
  { id, isLoss }: Row,
  { span: { kind, before }, hasLoss }: { span: Span; hasLoss: boolean },
): Action<Choice>[] {
  const noun = kind === "steps" ? "change" : kind;
  const restore = (side: "BEFORE" | "AFTER") => ({
    label: `restore to just ${side} this ${isLoss ? "loss" : noun}`,
    result: { action: "restore" as const, id: side === "BEFORE" ? before : id },
  });
  const undo: Action<Choice> = {
    key: "^Z",
    label: kind === "steps" ? "undo its last step" : `undo this ${kind}, keep later edits`,
    result: { action: "undo", id, isTurn: kind === "turn" },
  };
  const recover: Action<Choice> = {
    key: "^R",
    label: isLoss ? "recover it, keep newer work" : "recover the newest loss",
    result: { action: "recover", id: isLoss ? id : undefined },
  };
  // Nobody wants the state in which the work is gone.
  if (isLoss) return [recover, { key: "Enter", ...restore("BEFORE") }, undo];
  return [
    { key: "Enter", ...restore("AFTER") },
    { key: "^P", ...restore("BEFORE"), label: "to just BEFORE it" },
    undo,
    ...hasLoss ? [recover] : [],
  ];
}
