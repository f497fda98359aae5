import { latestOf, listCheckpoints } from "../../lib/history/history.ts";
import { worktreeOf } from "../../lib/git/find_worktree.ts";
import { restoreCheckpoint, type RestoreResult } from "../../lib/restore/restore.ts";
import { canAsk } from "../../lib/system/can_ask.ts";
import { tildePath } from "../../lib/system/home.ts";
import { count } from "../../lib/system/text.ts";
import { formatAge } from "../../lib/system/units.ts";
import { defineCommand } from "../command.ts";
import { errorLines, hintLine, type Line, lineWidth, tell, warningLine } from "../output.ts";
import { confirm, pick, withProgress } from "../terminal.ts";
import { previewLines, undoCommand } from "../views/preview.ts";
import { receiptRows } from "../views/receipts.ts";

const MOST_OFFERED = 15;

export default defineCommand({
  summary: "Bring a checkpoint back; this can be undone",
  arguments: "[ID] [-- PATH...]",
  details:
    `Verifies the checkpoint, shows what will change, asks, saves the present state and restores.
    Without an ID a terminal offers a choice, and a script gets \`latest\`. With paths, only those are
    restored and HEAD stays.`,
  flags: {
    "yes": { short: "y", help: "Do not ask" },
    "dry-run": { help: "Only show what would change" },
    "all": {
      help: "Where HEAD is not the saved commit, restore every file, not only the changed ones",
    },
    "to": { value: "DIR", help: "Build the saved state in a new folder and touch nothing else" },
  },
  example: "7f3a -- src/app.ts",
  async run({ flags, args, paths, directory }) {
    const { yes, all, to, "dry-run": dryRun } = flags;
    const id = args[0] ?? (canAsk() && !yes ? await choose(directory) : undefined);
    const restore = (
      more: { id?: string; dryRun?: boolean; expected?: RestoreResult["changes"] },
    ) =>
      withProgress(
        more.dryRun ? "Verifying" : "Restoring",
        () => restoreCheckpoint({ directory, id, all, to, paths, ...more }),
      );
    // A new folder can take nothing away, so nobody is asked.
    const shown = dryRun || (!yes && to === undefined)
      ? await restore({ dryRun: true })
      : undefined;
    if (shown && dryRun) {
      return {
        json: shown,
        lines: describe(shown),
        messages: cautions(shown, paths.length > 0 || all),
      };
    }
    if (shown) {
      tell(...describe(shown), ...cautions(shown, paths.length > 0 || all));
      await confirm("Restore? The present state is saved first.", { action: "restore" });
    }
    const result = await restore({ id: shown?.checkpoint.id ?? id, expected: shown?.changes });
    const { checkpoint, worktree, undoId, changes: { blocked } } = result;
    const undo = undoId && undoCommand(undoId);
    const message = `Cannot restore ${count(blocked.length, "path")}; the rest is restored`;
    return {
      json: { ...result, undo },
      lines: [
        ...shown ? [] : describe(result),
        `Restored checkpoint ${checkpoint.id}${undo ? "" : ` into ${tildePath(worktree)}`}.`,
        undo && `To undo: ${undo}`,
      ],
      messages: [
        ...shown ? [] : cautions(result, paths.length > 0 || all),
        ...blocked.length > 0
          ? errorLines({ message, hint: "Clear the way and restore again, or add --to DIR" })
          : [],
      ],
      exitCode: blocked.length > 0 ? 1 : 0,
    };
  },
});

async function choose(directory: string): Promise<string | undefined> {
  const all = listCheckpoints(worktreeOf(directory));
  const latest = latestOf(all);
  const offered = all.filter((receipt, at) => at < MOST_OFFERED || receipt === latest);
  if (offered.length === 0) return;
  const rows = receiptRows(offered, lineWidth() - 3).slice(1).map((row) =>
    row.join("  ").trimEnd()
  );
  return offered[
    await pick("Which checkpoint?", { rows, initial: latest ? offered.indexOf(latest) : 0 })
  ]!.id;
}

function describe({ checkpoint: { id, savedAt }, changes }: RestoreResult): Line[] {
  return [`Checkpoint ${id}, saved ${formatAge(savedAt)}:`, ...previewLines(changes)];
}

function cautions(
  { otherSessions, changes }: RestoreResult,
  isScoped: boolean | undefined,
): Line[] {
  return [
    ...otherSessions.map(({ tool, savedAt }) =>
      warningLine(
        `another ${tool ? `${tool} ` : ""}session saved here ${
          formatAge(savedAt)
        } and may still be at work`,
      )
    ),
    !isScoped && changes.heads.some(({ outcome }) => outcome === "stays") &&
    hintLine(
      "This restores only the paths that the checkpoint had changed; --all restores every file",
    ),
  ];
}
