import type { LossSummary } from "../../lib/history/recover.ts";
import type { Context } from "../../lib/history/worktree_history.ts";
import { pick } from "../terminal.ts";

/** Lets the user choose a loss, and gives its id; none for those of the newest turn. */
export async function pickLoss(
  { newest, others }: {
    context: Context;
    paths: string[];
    newest: LossSummary[];
    others: LossSummary[];
  },
): Promise<string | undefined> {
  const rows = [newest[0]!, ...others].map(({ id, lost }) => `${id}  lost ${lost}`);
  return others[await pick("Which loss?", { rows, initial: 0 }) - 1]?.id;
}
