import { openContext } from "../../lib/frameworks/open_context.ts";
import { listHistory } from "../../lib/history/list_worktrees.ts";
import { pick } from "../terminal.ts";
import { historyRows } from "../views/history.ts";

/** What the user chose to do. */
export interface Choice {
  action: "restore" | "undo" | "recover";
  id: string | undefined;
  isTurn?: boolean;
}

/** Lets the user choose an entry of the history. */
export async function browse(directory: string): Promise<Choice> {
  const [listing] = await listHistory(await openContext({ directory }), { limit: 15 });
  const rows = historyRows(listing!.entries, { steps: false });
  const at = await pick("Which checkpoint?", {
    rows: rows.map((row) => `${row.id}  ${row.what}`),
    initial: 0,
  });
  return { action: "restore", id: rows[at]!.id };
}
