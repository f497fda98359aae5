import { latestOf, listCheckpoints } from "../../lib/history/history.ts";
import type { Receipt } from "../../lib/history/receipt.ts";
import { worktreeOf } from "../../lib/git/find_worktree.ts";
import { exists } from "../../lib/system/files.ts";
import { tildePath } from "../../lib/system/home.ts";
import { oneLine } from "../../lib/system/text.ts";
import { defineCommand } from "../command.ts";
import { hintLine, type Line, lineWidth, styled } from "../output.ts";
import { receiptRows } from "../views/receipts.ts";

export default defineCommand({
  summary: "List this worktree's checkpoints, newest first",
  details:
    "A star marks `latest`: the newest that holds work and is not the safety save of a restore.",
  flags: { all: { help: "List those of every worktree, also of deleted ones" } },
  example: "",
  run({ flags, directory }) {
    const receipts = listCheckpoints(flags.all ? undefined : worktreeOf(directory));
    const lines = [...Map.groupBy(receipts, ({ cwd }) => cwd)].flatMap(([cwd, own], at) => [
      at > 0 && "",
      flags.all && styled("bold", oneLine(tildePath(cwd)) + (exists(cwd) ? "" : " (deleted)")),
      ...checkpointLines(own),
    ]);
    const hints = receipts.length === 0
      ? [
        flags.all
          ? "Save one with `specweave checkpoint save`"
          : "See other folders' with `specweave checkpoint list --all`",
      ]
      : flags.all
      ? ["Run `specweave checkpoint restore ID` in a clone, or add --to DIR"]
      : [
        "Compare with `specweave checkpoint diff ID`",
        "Get the work back with `specweave checkpoint restore [ID]`",
      ];
    return {
      json: receipts,
      lines: receipts.length > 0
        ? lines
        : [`No checkpoints${flags.all ? "" : " of this worktree"}.`],
      messages: flags.json ? [] : hints.map(hintLine),
    };
  },
});

function checkpointLines(receipts: Receipt[]): Line[] {
  const latest = latestOf(receipts);
  const [header, ...rows] = receiptRows(receipts, lineWidth() - 2);
  return [
    styled("dim", `  ${header!.join("  ")}`),
    ...rows.map((
      [id, ...rest],
      at,
    ) => [
      receipts[at] === latest ? "* " : "  ",
      styled("yellow", id!),
      `  ${rest.join("  ")}`.trimEnd(),
    ]),
  ];
}
