import { openContext } from "../../lib/frameworks/open_context.ts";
import { journalNamed, prune } from "../../lib/history/prune_command.ts";
import { tildePath } from "../../lib/system/home.ts";
import { count, listSome } from "../../lib/system/text.ts";
import { formatSize } from "../../lib/system/units.ts";
import { defineCommand } from "../command.ts";
import { hintLine } from "../output.ts";
import { confirm, withProgress } from "../terminal.ts";

export default defineCommand({
  summary: "Apply the limits now, or drop checkpoints or a file's content",
  arguments: "[ID] [-- PATH...]",
  details:
    `A dropped checkpoint's content is deleted too, unless another holds the same. With paths, their content
    is taken out of all history, but for commits. None of this can be undone.`,
  flags: {
    worktree: {
      value: "DIR",
      help: "Drop every checkpoint of this worktree, which need not exist",
    },
    yes: { short: "y", help: "Do not ask before dropping a worktree's" },
  },
  example: "-- .env",
  async run({ flags: { worktree, yes }, args: [id], paths, directory }) {
    const context = await openContext({ directory });
    if (worktree !== undefined && !yes) {
      const what = `every checkpoint of ${
        tildePath((await journalNamed(context, worktree)).worktree)
      }`;
      await confirm(`Delete ${what} for good?`, { action: `drop ${what}` });
    }
    const result = await withProgress("Pruning", () => prune(context, { id, worktree, paths }));
    const { removed, stripped, kept, size } = result;
    return {
      json: result,
      lines: [
        paths.length > 0 && `Took ${listSome(paths)} out of ${count(stripped, "checkpoint")}.`,
        `Removed ${count(removed.length, "checkpoint")}; ${kept} left, in ${formatSize(size)}.`,
      ],
      messages: [
        paths.length > 0 &&
        hintLine(
          'A file that is still there is saved again, unless ~/.specweave/limits.json lists it under "never"',
        ),
      ],
    };
  },
});
