import { wentWithoutLoss } from "./losses/gone_worktree.ts";
import { worktreeOf } from "../git/find_worktree.ts";
import type { Journal } from "../store/journal.ts";
import { hasFiles, type ReceiptFiles, receiptFolders } from "../store/receipt_files.ts";
import { exists } from "../system/files.ts";
import { checkpointsOf } from "./checkpoint.ts";
import { leftBehind } from "./find_checkpoint.ts";
import { entriesOf, filteredSteps, type HistoryEntry, type ListFilter } from "./list.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import { relatedWorktrees } from "./related.ts";
import { review, reviewedSteps } from "./review.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";

/** What to list. */
export interface ListOptions extends ListFilter {
  /** Every worktree, deleted ones too. */
  all?: boolean | undefined;
  /** At most so many entries of each worktree. */
  limit?: number | undefined;
}

/** One worktree's history. */
export interface Listing {
  /** Its path. */
  worktree: string;
  /** Its folder no longer exists. */
  isGone: boolean;
  /** Newest first. */
  entries: HistoryEntry[];
  /** There are more than the limit allowed. */
  hasMore: boolean;
  /** For one that is gone: the work that went with it, and the checkpoint that has that. */
  lostWithIt?: { id: string; lost: string } | undefined;
}

/** This worktree's history, then the losses of the worktrees around it; or with `all`, every history. */
export async function listHistory(context: Context, options: ListOptions): Promise<Listing[]> {
  const { worktrees, filter } = await select(context, options);
  const listings = await Array.fromAsync(
    worktrees,
    (worktree) => listOne(context, { worktree, filter, limit: options.limit }),
  );
  if (options.all || filter.paths || filter.grep !== undefined) return listings;
  using here = await WorktreeHistory.open(context, { worktree: worktreeOf(context.directory) });
  for (
    const { journal } of relatedWorktrees(here).filter(({ journal }) =>
      !worktrees.includes(journal.worktree)
    )
  ) {
    const listing = await listOne(context, {
      worktree: journal.worktree,
      filter: { ...filter, lost: true },
      limit: 3,
    });
    if (listing.entries.length > 0 || listing.lostWithIt) listings.push(listing);
  }
  return listings;
}

/** A receipt for each checkpoint that passes the filter, each worktree's newest first. */
export async function* listReceipts(
  context: Context,
  options: ListOptions,
): AsyncGenerator<Receipt> {
  const { worktrees, filter } = await select(context, options);
  const files = writtenFiles();
  const isFiltered = Object.values(filter).some((value) => value !== undefined && value !== false);
  for (const worktree of worktrees) {
    using history = await WorktreeHistory.open(context, { worktree });
    if (!history.journal) continue;
    const passing = isFiltered
      ? new Set(await Array.fromAsync(filteredSteps(history, filter), ({ id }) => id))
      : undefined;
    const checkpoints = checkpointsOf(
      history.journal,
      reviewedSteps(history, await review(history)),
    );
    yield* checkpoints.filter(({ first }) => passing?.has(first.id) ?? true).take(
      options.limit ?? Infinity,
    )
      .map((checkpoint) => receiptOf(checkpoint, { files: files.get(checkpoint.first.id) }));
  }
}

/** The same for some journals, as far as they have been reviewed, and without waiting for anything. */
export function receiptsIn(journals: Journal[]): Receipt[] {
  const files = writtenFiles();
  return journals.flatMap((journal) =>
    Array.from(
      checkpointsOf(journal, journal.log.newestFirst()),
      (checkpoint) => receiptOf(checkpoint, { files: files.get(checkpoint.first.id) }),
    )
  ).sort((a, b) => b.order - a.order);
}

function writtenFiles(): Map<string, ReceiptFiles> {
  return new Map(receiptFolders().filter(hasFiles).map((folder) => [folder.id, folder]));
}

async function select(context: Context, { all, since, tool, lost, grep, paths }: ListOptions) {
  const here = worktreeOf(context.directory);
  const newest = ({ log }: Journal) => log.tail().at(-1)?.order ?? 0;
  // Finding this one's first takes note of a move.
  const own = await context.store.find(here);
  const worktrees = all
    ? context.store.journals().filter((journal) => journal.worktree && newest(journal)).sort((
      a,
      b,
    ) => newest(b) - newest(a)).map(({ worktree }) => worktree)
    : [own ? here : (await leftBehind(context, here))[0] ?? here];
  const typed = paths?.length
    ? (await import("./typed_paths.ts")).typedPaths(paths, {
      root: here,
      directory: context.directory,
    })
    : undefined;
  return { worktrees, filter: { since, tool, lost, grep, paths: typed } };
}

async function listOne(
  context: Context,
  { worktree, filter, limit = Infinity }: {
    worktree: string;
    filter: ListFilter;
    limit: number | undefined;
  },
): Promise<Listing> {
  using history = await WorktreeHistory.open(context, { worktree });
  const listing: Listing = { worktree, isGone: !exists(worktree), entries: [], hasMore: false };
  if (listing.isGone && history.journal && !await wentWithoutLoss(history.journal)) {
    const { lostWith } = await import("./losses/survey_losses.ts");
    listing.lostWithIt = await lostWith(context, history.journal);
  }
  for await (const entry of entriesOf(filteredSteps(history, filter))) {
    if (listing.entries.length >= limit) return { ...listing, hasMore: true };
    listing.entries.push(entry);
  }
  return listing;
}
