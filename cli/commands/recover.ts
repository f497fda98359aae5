import { openContext } from "../../lib/frameworks/open_context.ts";
import { findWorktree } from "../../lib/git/find_worktree.ts";
import type { Beside } from "../../lib/history/plan_recovery.ts";
import { type LossSummary, recover, type RecoverResult } from "../../lib/history/recover.ts";
import { canAsk } from "../../lib/system/can_ask.ts";
import { listSome, oneLine } from "../../lib/system/text.ts";
import { CHANGE_FLAGS, runChange } from "../change.ts";
import { defineCommand } from "../command.ts";
import { hintLine, type Line, styled, warningLine } from "../output.ts";
import { clockTime } from "../views/history.ts";
import { blockedLines, previewLines, undoCommand, worktreeHeading } from "../views/preview.ts";
import { pathLines } from "../views/receipts.ts";

const MOST_MISSED_NAMED = 5;

export default defineCommand({
  summary: "Bring back lost work, and keep all that was written since",
  arguments: "[ID] [-- PATH...]",
  details:
    `Finds the newest turn that lost something, or takes the step that ID names, and shows what will come
    back. It deletes nothing. Where later edits clash, the lost version is put beside the file, as
    NAME.recovered.EXT. A terminal gets the open losses to choose from.`,
  flags: CHANGE_FLAGS,
  example: "--yes",
  async run({ flags: { yes, "dry-run": dryRun }, args, paths, directory, isChosen }) {
    const here = findWorktree(directory);
    const id = args[0] ??
      (canAsk() && !yes && !dryRun && !isChosen
        ? await chooseLoss({ directory, paths })
        : undefined);
    const describe = ({ recoveries }: RecoverResult): Line[] =>
      recoveries.flatMap(({ worktree, losses, changes, beside }) => [
        worktreeHeading(worktree, { here }),
        ...losses.map((loss) => `${capitalised(lossText(loss))}:`),
        ...previewLines(changes),
        ...beside.map(besideLine),
      ]);
    const { result, isShown } = await runChange({
      verb: "recover",
      run: (context, options) => recover(context, { ...options, id, paths }),
      previews: ({ recoveries }) => recoveries.map(({ changes }) => changes),
      describe,
    }, { directory, yes, dryRun });
    const { recoveries, others, missed, notSaved } = result;
    const missedLines = describeMissed(missed).map(warningLine);
    const previews = recoveries.map(({ changes }) => changes);
    const errors = dryRun ? [] : blockedLines("recover", previews);
    if (previews.every(({ isEmpty, blocked }) => isEmpty && blocked.length === 0)) {
      return {
        json: result,
        lines: [
          missed.length > 0
            ? "Found nothing that can be brought back."
            : "Found no lost work to bring back.",
          ...pathLines(styled("yellow", "not saved here:"), notSaved),
          ...otherLines(others),
        ],
        messages: [
          ...missedLines,
          hintLine(
            "To take back a turn, run `specweave undo`; to look for older work, `specweave list`",
          ),
        ],
        exitCode: 1,
      };
    }
    const undoIds = recoveries.flatMap(({ undoId }) => undoId ?? []);
    const undo = undoIds.length > 0 ? undoCommand(...undoIds) : null;
    return {
      json: { ...result, undo },
      lines: [
        ...isShown ? [] : describe(result),
        undo && `Recovered. To undo: ${undo}`,
        ...otherLines(others),
      ],
      messages: [...missedLines, ...errors],
      exitCode: errors.length > 0 ? 1 : 0,
    };
  },
});

/** With several turns that lost something, lets the user pick one. Without an id the newest is meant. */
async function chooseLoss(
  { directory, paths }: { directory: string; paths: string[] },
): Promise<string | undefined> {
  const context = await openContext({ directory });
  const { recoveries, others } = await recover(context, { paths, dryRun: true });
  if (others.length === 0) return;
  const { pickLoss } = await import("../browser/pick_loss.ts");
  return await pickLoss({
    context,
    paths,
    newest: recoveries.flatMap(({ losses }) => losses),
    others,
  });
}

function lossText({ lost, at, by, call }: LossSummary): string {
  return oneLine(
    `lost ${lost} at ${clockTime(at)}${by === "you" ? "" : `, by ${by}`}${
      call ? `, in ${call}` : ""
    }`,
    200,
  );
}

function besideLine({ path, copy, reason }: Beside): Line {
  const why = reason === "changed since" ? "has changed since" : "is no longer ignored by git";
  return `  ${oneLine(path)} ${why}, so the lost version goes to ${oneLine(copy)}`;
}

function otherLines(others: LossSummary[]): Line[] {
  const lines = others.map((
    loss,
  ) => [
    "  ",
    styled("yellow", loss.id),
    `  ${lossText(loss)}`,
    loss.paths.length > 0 && ` (${oneLine(listSome(loss.paths, 2))})`,
  ]);
  return lines.length > 0 ? ["", "Also lost, and brought back by `recover ID`:", ...lines] : [];
}

function capitalised(text: string): string {
  return text[0]!.toUpperCase() + text.slice(1);
}

function describeMissed(missed: RecoverResult["missed"]): string[] {
  const named = missed.slice(0, MOST_MISSED_NAMED).map(({ path, reason, call }) =>
    oneLine(`\`${call}\` may have destroyed ${path}, which was not saved: ${reason}`)
  );
  return missed.length > named.length ? [...named, "other paths were not saved either"] : named;
}
