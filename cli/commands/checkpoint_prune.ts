import { canonical } from "../../lib/system/files.ts";
import { resolve } from "node:path";
import { listCheckpoints } from "../../lib/history/history.ts";
import { pruneCheckpoints } from "../../lib/history/prune.ts";
import { resolveCheckpoint } from "../../lib/history/resolve.ts";
import { worktreeOf } from "../../lib/git/find_worktree.ts";
import { Failure } from "../../lib/system/failure.ts";
import { tildePath } from "../../lib/system/home.ts";
import { count } from "../../lib/system/text.ts";
import { formatSize } from "../../lib/system/units.ts";
import { defineCommand } from "../command.ts";
import { confirm, withProgress } from "../terminal.ts";

export default defineCommand({
  summary: "Apply the limits now, or drop checkpoints",
  arguments: "[ID]",
  details:
    "A dropped checkpoint's content is deleted too, unless another holds the same. This cannot be undone.",
  flags: {
    worktree: {
      value: "DIR",
      help: "Drop every checkpoint of this worktree, which need not exist",
    },
    yes: { short: "y", help: "Do not ask before dropping a worktree's" },
  },
  example: "--worktree ~/code/old-project",
  async run({ flags, args: [id], directory }) {
    const doomed = new Set(
      id === undefined
        ? []
        : [(await resolveCheckpoint(id, { worktree: worktreeOf(directory) })).id],
    );
    if (flags.worktree !== undefined) {
      const named = resolve(directory, flags.worktree);
      const own = listCheckpoints(canonical(named));
      if (!own[0]) {
        throw new Failure(`Cannot drop the checkpoints of ${tildePath(named)}: it has none`, {
          hint: "See the worktrees with `specweave checkpoint list --all`",
        });
      }
      const what = `${count(own.length, "checkpoint")} of ${tildePath(own[0].cwd)}`;
      if (!flags.yes) await confirm(`Delete ${what} for good?`, { action: `drop ${what}` });
      for (const receipt of own) doomed.add(receipt.id);
    }
    const result = await withProgress(
      "Pruning",
      () => pruneCheckpoints({ drop: ({ id }) => doomed.has(id) }),
    );
    const { removed, kept, size } = result;
    return {
      json: result,
      lines: [
        `Removed ${count(removed.length, "checkpoint")}; ${kept} left, in ${formatSize(size)}.`,
      ],
    };
  },
});
