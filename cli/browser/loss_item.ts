import { worktreeOf } from "../../lib/git/find_worktree.ts";
import { type LossSummary, recover } from "../../lib/history/recover.ts";
import type { Context } from "../../lib/history/worktree_history.ts";
import { tildePath } from "../../lib/system/home.ts";
import { listSome, oneLine } from "../../lib/system/text.ts";
import { type Line, styled } from "../output.ts";
import { clockTime } from "../views/history.ts";
import { previewLines } from "../views/preview.ts";
import { diffLines } from "./diff_lines.ts";
import { type Item, matches } from "./item.ts";

/** Losses that one `recover` brings back together. */
export interface LossGroup {
  /** What to give to `recover`; none for those of the newest turn. */
  id: string | undefined;
  /** Newest first. */
  losses: LossSummary[];
  /** The paths that the user named. */
  paths: string[];
}

const MOST_DIFFS = 3;

/** How a group of losses is listed, with what would come back as its preview. */
export function lossItem(context: Context, group: LossGroup): Omit<Item<never>, "actions"> {
  const { at, call, lost } = group.losses[0]!;
  const more = group.losses.length > 1 ? ` and ${group.losses.length - 1} more` : "";
  const files = listSome([...new Set(group.losses.flatMap(({ paths }) => paths))], 3);
  return {
    lines: [
      [`${clockTime(at)} `, styled("red", `still lost: ${lost}${more}`)],
      oneLine(files || call || "", 200),
    ],
    preview: (signal) => previewOf({ ...context, signal }, group),
  };
}

/** Whether a filter finds any of the losses. */
export function isFound({ losses }: LossGroup, filter: string): boolean {
  return losses.some(({ id, at, by, call, lost, paths }) =>
    matches(filter, [id, clockTime(at), by, call, `still lost: ${lost}`, ...paths])
  );
}

async function previewOf(context: Context, { id, losses, paths }: LossGroup): Promise<Line[]> {
  const { recoveries } = await recover(context, { id, paths, dryRun: true });
  const here = worktreeOf(context.directory);
  const lines: Line[] = [
    styled("bold", "What comes back:"),
    ...recoveries.flatMap(({ worktree, changes, beside }) => [
      worktree !== here && `In ${tildePath(worktree)}:`,
      ...previewLines(changes),
      ...beside.map(({ path, copy }) => `${path} has changed since, so it goes to ${copy}`),
    ]),
  ];
  for (const { id, before, worktree, by, call } of losses.slice(0, MOST_DIFFS)) {
    // A loss that no hook has seen has no checkpoint after it.
    const isUnsaved = id === before;
    if (isUnsaved && worktree !== here) continue;
    const cause = `Lost by ${by}${call ? `, in ${oneLine(call, 200)}` : ""}`;
    lines.push(
      "",
      styled("bold", isUnsaved ? "Changed since the last save:" : `${cause}:`),
      ...await diffLines(context, { id, against: isUnsaved ? undefined : "step", paths }),
    );
  }
  return lines;
}
