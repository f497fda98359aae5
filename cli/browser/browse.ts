import { setImmediate as letKeysIn } from "node:timers/promises";
import { openContext } from "../../lib/frameworks/open_context.ts";
import { noCheckpoints } from "../../lib/history/find_checkpoint.ts";
import { entriesOf, filteredSteps } from "../../lib/history/list.ts";
import { listHistory } from "../../lib/history/list_worktrees.ts";
import { type LossSummary, recover } from "../../lib/history/recover.ts";
import { typedPaths } from "../../lib/history/typed_paths.ts";
import { type Context, WorktreeHistory } from "../../lib/history/worktree_history.ts";
import { worktreeOf } from "../../lib/git/find_worktree.ts";
import { Failure } from "../../lib/system/failure.ts";
import { withProgress } from "../terminal.ts";
import { choose } from "./choose.ts";
import { type Choice, historyItems } from "./history_items.ts";
import type { Item } from "./item.ts";
import { isFound, type LossGroup, lossItem } from "./loss_item.ts";

export type { Choice };

/** How many entries a search goes through between two looks at the keyboard. */
const ENTRIES_AT_ONCE = 20;

/** Lets the user choose an entry of the history, and what to do with it. */
export async function browse(directory: string, paths: string[] = []): Promise<Choice> {
  const context = await openContext({ directory });
  const { listing, losses } = await withProgress("Reading the history", async () => ({
    listing: (await listHistory(context, { limit: 1 }))[0]!,
    losses: await newestLosses(context, paths),
  }));
  const { worktree } = listing;
  if (listing.entries.length === 0 && losses.length === 0) throw noCheckpoints(worktree);
  // It leads the list: it is what most people have come for, and no hook may have seen it go.
  const stillLost = { id: undefined, losses, paths };
  const only = paths.length > 0
    ? typedPaths(paths, { root: worktreeOf(directory), directory })
    : undefined;

  return await choose(async function* (query, signal) {
    if (isFound(stillLost, query.filter)) yield stillLostItem(context, stillLost);
    using history = await WorktreeHistory.open(context, { worktree });
    let seen = 0;
    for await (const entry of entriesOf(filteredSteps(history, { paths: only }))) {
      if (++seen % ENTRIES_AT_ONCE === 0) await letKeysIn();
      if (signal.aborted) return;
      yield* historyItems(entry, { context, worktree, paths, query, hasLoss: losses.length > 0 });
    }
  }, { title: "History", details: "steps" });
}

/** What a bare `recover` would bring back. Where that cannot be worked out, a restore may still do. */
async function newestLosses(context: Context, paths: string[]): Promise<LossSummary[]> {
  try {
    const { recoveries } = await recover(context, { paths, dryRun: true });
    return recoveries.flatMap(({ losses }) => losses);
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

function stillLostItem(context: Context, group: LossGroup): Item<Choice> {
  return {
    ...lossItem(context, group),
    actions: [{
      key: "Enter or ^R",
      label: "recover it, keep newer work",
      result: { action: "recover", id: undefined },
    }],
  };
}
