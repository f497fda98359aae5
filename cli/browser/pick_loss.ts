import type { LossSummary } from "../../lib/history/recover.ts";
import type { Context } from "../../lib/history/worktree_history.ts";
import { choose } from "./choose.ts";
import { isFound, lossItem } from "./loss_item.ts";

/** Lets the user choose a loss, and gives its id; none for those of the newest turn. */
export function pickLoss(
  { context, paths, newest, others }: {
    context: Context;
    paths: string[];
    newest: LossSummary[];
    others: LossSummary[];
  },
): Promise<string | undefined> {
  const groups = [
    { id: undefined, losses: newest, paths },
    ...others.map((loss) => ({ id: loss.id, losses: [loss], paths })),
  ];
  const label = "recover this, and keep all that was written since";
  return choose(async function* ({ filter }) {
    for (const group of groups.filter((group) => isFound(group, filter))) {
      yield { ...lossItem(context, group), actions: [{ key: "Enter", label, result: group.id }] };
    }
  }, { title: "Lost work" });
}
