import { restoreCheckpoint, type RestoreResult } from "../../lib/history/restore.ts";
import { canAsk } from "../../lib/system/can_ask.ts";
import { tildePath } from "../../lib/system/home.ts";
import { formatAge } from "../../lib/system/units.ts";
import { CHANGE_FLAGS, runChange } from "../change.ts";
import { defineCommand } from "../command.ts";
import { hintLine, type Line, warningLine } from "../output.ts";
import { blockedLines, previewLines, undoCommand } from "../views/preview.ts";
import recover from "./recover.ts";
import undo from "./undo.ts";

export default defineCommand({
  summary: "Go back to a checkpoint",
  arguments: "[ID] [-- PATH...]",
  details:
    `Verifies the checkpoint, shows what will change, asks, saves the present state and restores: newer
    edits and files go too. With paths, only those are restored and HEAD stays. Without an ID a terminal opens the
    history to browse, --to takes \`latest\`, and anything else does what \`recover\` does.`,
  flags: {
    ...CHANGE_FLAGS,
    "all": {
      help: "Where HEAD is not the saved commit, restore every file, not only the changed ones",
    },
    "to": { value: "DIR", help: "Build the saved state in a new folder and touch nothing else" },
  },
  example: "7f3a -- src/app.ts",
  async run(input) {
    const { flags: { yes, all, to, "dry-run": dryRun }, paths, directory } = input;
    let [id] = input.args;
    if (id === undefined && to === undefined) {
      const choice = canAsk() && !yes
        ? await (await import("../browser/browse.ts")).browse(directory, paths)
        : { action: "recover" as const, id: undefined };
      const next = {
        ...input,
        flags: { "dry-run": dryRun, yes },
        args: choice.id ? [choice.id] : [],
        isChosen: true,
      };
      if (choice.action === "recover") {
        return await recover.run(next);
      }
      if (choice.action === "undo") {
        return await undo.run({
          ...next,
          flags: { ...next.flags, turn: choice.isTurn },
        });
      }
      id = choice.id;
    }
    const cautions = (result: RestoreResult) =>
      cautionsOf(result, { isScoped: paths.length > 0 || all });
    const { result, isShown } = await runChange({
      verb: "restore",
      async run(context, options) {
        const result = await restoreCheckpoint(context, { ...options, id, all, to, paths });
        // `latest` must not come to mean another one between the question and the answer.
        id = result.checkpoint.id;
        return result;
      },
      previews: ({ changes }) => [changes],
      describe: (result) => [...describe(result), ...cautions(result)],
      // A new folder can take nothing away, so nobody is asked.
    }, { directory, yes: yes || to !== undefined, dryRun });
    const { worktree, undoId, changes } = result;
    const reversal = undoId && undoCommand(undoId);
    const outcome = changes.isEmpty && to === undefined
      ? "Nothing was changed."
      : `Restored checkpoint ${id}${to === undefined ? "" : ` into ${tildePath(worktree)}`}.`;
    const errors = dryRun ? [] : blockedLines("restore", [changes]);
    return {
      json: { ...result, undo: reversal },
      lines: [
        ...isShown ? [] : describe(result),
        !dryRun && outcome,
        reversal && `To undo: ${reversal}`,
      ],
      messages: [
        ...isShown ? [] : cautions(result),
        changes.isEmpty && errors.length === 0 &&
        hintLine("If work is missing, look for it with `specweave recover`"),
        ...errors,
      ],
      exitCode: errors.length > 0 ? 1 : 0,
    };
  },
});

function describe({ checkpoint: { id, savedAt }, changes }: RestoreResult): Line[] {
  return [`Checkpoint ${id}, saved ${formatAge(savedAt)}:`, ...previewLines(changes)];
}

function cautionsOf(
  { otherSessions, changes }: RestoreResult,
  { isScoped }: { isScoped: boolean | undefined },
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
