import { findWorktree } from "../../lib/git/find_worktree.ts";
import { undo, type UndoResult } from "../../lib/history/undo.ts";
import { oneLine } from "../../lib/system/text.ts";
import { CHANGE_FLAGS, runChange } from "../change.ts";
import { defineCommand } from "../command.ts";
import { type Line, warningLine } from "../output.ts";
import { clockTime } from "../views/history.ts";
import { previewLines, undoCommand, worktreeHeading } from "../views/preview.ts";

export default defineCommand({
  summary: "Take back a turn, and keep all later edits",
  arguments: "[ID] [-- PATH...]",
  details:
    `Takes back the newest turn that changed anything and has not been undone, so running it again goes one
    turn further. A turn with nothing left to take back is passed over. With an ID it takes back the one step that led there. Where later edits clash, it changes nothing.`,
  flags: {
    ...CHANGE_FLAGS,
    turn: { help: "With an ID, take back that step's whole turn" },
    force: { help: "Where later edits clash, take the earlier version of the file" },
  },
  example: "--dry-run",
  async run({ flags: { yes, "dry-run": dryRun, turn, force }, args: [id], paths, directory }) {
    const here = findWorktree(directory);
    const describe = (result: UndoResult): Line[] => [
      worktreeHeading(result.worktree, { here }),
      ...turnLines(result),
    ];
    const { result, isShown } = await runChange({
      verb: "undo",
      run: (context, options) => undo(context, { ...options, id, turn, force, paths }),
      previews: ({ changes }) => [changes],
      describe: (result) => [...describe(result), ...result.warnings.map(warningLine)],
    }, { directory, yes, dryRun });
    const reversal = result.undoId && undoCommand(result.undoId);
    return {
      json: { ...result, undo: reversal },
      lines: [
        ...isShown ? [] : describe(result),
        !dryRun && (reversal ? `Undone. To reverse that: ${reversal}` : "Nothing was changed."),
      ],
      messages: isShown ? [] : result.warnings.map(warningLine),
    };
  },
});

function turnLines({ isTurn, at, by, what, changes }: UndoResult): Line[] {
  const whose = `${by === "you" ? "Your" : `The ${by}`} ${isTurn ? "turn" : "step"} of ${
    clockTime(at)
  }`;
  return [`${whose}${what ? `, "${oneLine(what, 100)}"` : ""}:`, ...previewLines(changes)];
}
