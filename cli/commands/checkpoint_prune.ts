import { openContext } from "../../lib/frameworks/open_context.ts";
import { journalNamed, prune, type PruneResult } from "../../lib/history/prune_command.ts";
import { Failure } from "../../lib/system/failure.ts";
import { tildePath } from "../../lib/system/home.ts";
import { shellQuote } from "../../lib/system/shell.ts";
import { count, listSome, oneLine } from "../../lib/system/text.ts";
import { formatSize } from "../../lib/system/units.ts";
import { defineCommand } from "../command.ts";
import { errorLines, hintLine, type Line } from "../output.ts";
import { confirm, withProgress } from "../terminal.ts";

export default defineCommand({
  summary: "Apply the limits now, or drop checkpoints or a file's content",
  arguments: "[ID] [-- PATH...]",
  details:
    `A dropped checkpoint's content is deleted too, unless another holds the same. With paths, their content
    is taken out of all history. Saved commits and stashes cannot be changed: those that hold it are named,
    and the exit code is 1. None of this can be undone.`,
  flags: {
    worktree: {
      value: "DIR",
      help: "Drop every checkpoint of this worktree, which need not exist",
    },
    committed: { help: "Also drop the checkpoints whose commits or stashes hold the paths" },
    yes: { short: "y", help: "Do not ask before dropping those, or a worktree's" },
  },
  example: "-- .env",
  async run({ flags: { worktree, committed, yes }, args: [id], paths, directory }) {
    if (committed && paths.length === 0) {
      throw new Failure("Cannot use --committed: no path is named", {
        exitCode: 2,
        hint: "Name them after `--`, as in `specweave prune --committed -- .env`",
      });
    }
    const context = await openContext({ directory });
    if (worktree !== undefined && !yes) {
      const what = `every checkpoint of ${
        tildePath((await journalNamed(context, worktree)).worktree)
      }`;
      await confirmDropping(what);
    }
    if (committed && !yes) {
      const what = `every checkpoint whose commits or stashes hold ${listSome(paths)}`;
      await confirmDropping(what);
    }
    const options = { id, worktree, paths, committed };
    const result = await withProgress("Pruning", () => prune(context, options));
    const { removed, stripped, stillHeld, kept, size } = result;
    return {
      json: result,
      lines: [
        paths.length > 0 && `Took ${listSome(paths)} out of ${count(stripped, "checkpoint")}.`,
        `Removed ${count(removed.length, "checkpoint")}; ${kept} left, in ${formatSize(size)}.`,
      ],
      messages: [
        ...stillHeld.length > 0 ? stillHeldLines(stillHeld, paths) : [],
        paths.length > 0 &&
        hintLine(
          'A file that is still there is saved again, unless ~/.specweave/limits.json lists it under "never"',
        ),
      ],
      exitCode: stillHeld.length > 0 ? 1 : 0,
    };
  },
});

function confirmDropping(what: string): Promise<void> {
  return confirm(`Delete ${what} for good?`, { action: `drop ${what}` });
}

function stillHeldLines(held: PruneResult["stillHeld"], paths: string[]): Line[] {
  const holders = listSome([...new Set(held.flatMap(({ heldIn }) => heldIn))]);
  const checkpoints = `${count(held.length, "checkpoint")} (${listSome(held.map(({ id }) => id))})`;
  const command = `specweave prune --committed -- ${paths.map(shellQuote).join(" ")}`;
  return errorLines({
    message: oneLine(
      `Cannot remove all of ${listSome(paths)}: it is still in ${holders}, saved in ${checkpoints}`,
    ),
    hint: oneLine(
      `Take it out of git's commits and stashes, or they are saved again. Then run \`${command}\` to drop those checkpoints, with all else that only they hold`,
    ),
  });
}
