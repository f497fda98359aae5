// How restore, recover and undo all go: work it out, show it, ask, and then do exactly that.
import { openContext } from "../lib/frameworks/open_context.ts";
import type { ChangeOptions } from "../lib/history/restore.ts";
import type { Context } from "../lib/history/worktree_history.ts";
import type { Preview } from "../lib/restore/preview.ts";
import type { Flag } from "./command.ts";
import { type Line, tell } from "./output.ts";
import { confirm, interruptible, withProgress } from "./terminal.ts";

/** The options that all three have. */
export const CHANGE_FLAGS = {
  "yes": { short: "y", help: "Do not ask" },
  "dry-run": { help: "Only show what would change" },
} as const satisfies Record<string, Flag>;

/** One of those commands. */
export interface Change<Result> {
  /** Such as `restore`. */
  verb: string;
  run(context: Context, options: ChangeOptions): Promise<Result>;
  previews(result: Result): Preview[];
  describe(result: Result): Line[];
}

/** Runs a change. `isShown` says that its description has been printed already, for the question. */
export async function runChange<Result>(
  change: Change<Result>,
  { directory, yes, dryRun }: {
    directory: string;
    yes: boolean | undefined;
    dryRun: boolean | undefined;
  },
): Promise<{ result: Result; isShown: boolean }> {
  const { verb } = change;
  const run = (options: ChangeOptions) =>
    interruptible(async (signal) => {
      const context = await openContext({ directory, signal });
      return await withProgress(options.dryRun ? "Comparing" : "Working", () =>
        change.run(context, options));
    });
  if (dryRun || yes) return { result: await run({ dryRun }), isShown: false };
  const shown = await run({ dryRun: true });
  const expected = change.previews(shown);
  if (expected.every(({ isEmpty }) => isEmpty)) return { result: shown, isShown: false };
  tell(...change.describe(shown));
  await confirm(`${verb[0]!.toUpperCase()}${verb.slice(1)}? The present state is saved first.`, {
    action: verb,
  });
  return { result: await run({ expected }), isShown: true };
}
