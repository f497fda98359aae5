import { openContext } from "../../lib/frameworks/open_context.ts";
import { diffCheckpoint, type DiffEntry } from "../../lib/history/diff.ts";
import { count, oneLine } from "../../lib/system/text.ts";
import { defineCommand, usageError } from "../command.ts";
import { type Line, table } from "../output.ts";
import { Pager } from "../pager.ts";
import { colouredPatch } from "../views/patch.ts";

export default defineCommand({
  summary: "Compare a checkpoint with the checkout or another",
  arguments: "[ID] [ID] [-- PATH...]",
  details:
    `Shows the way from the first, \`latest\` unless given, to the second, so what a restore would bring
    back has a minus. Sent to a file or a pipe, the output is an exact patch for \`git apply\`. An ignored or
    outside file is shown only if its path is given.`,
  flags: {
    stat: { help: "Only list the files, with their line counts" },
    step: { help: "Show what the step that led to ID changed" },
    turn: { help: "Show what that step's whole turn changed" },
  },
  example: "--turn 7f3a -- src",
  async run({ flags, args: [id = "latest", second], paths, directory }) {
    if ([flags.step, flags.turn, second].filter(Boolean).length > 1) {
      throw usageError(
        "diff takes only one of a second ID, --step and --turn",
        "See `specweave diff --help`",
      );
    }
    const context = await openContext({ directory });
    const against = flags.step
      ? "step"
      : flags.turn
      ? "turn"
      : second === undefined
      ? undefined
      : { id: second };
    const binary = !Deno.stdout.isTerminal();
    await using pager = flags.json || flags.stat ? undefined : await Pager.open();
    const colour = colouredPatch();
    const onPatch = pager &&
      ((chunk: Uint8Array) => binary ? pager.writeBytes(chunk) : pager.print(colour(chunk)));
    const files = await diffCheckpoint(context, { id, against, paths, binary, onPatch });
    return {
      json: files,
      lines: flags.stat ? statLines(files) : [],
      messages: [files.length === 0 && !flags.json && "No file differs."],
      isLong: flags.stat,
    };
  },
});

function statLines(files: DiffEntry[]): Line[] {
  const sum = (side: "added" | "removed") =>
    files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const rows = files.map(({ path, status, added, removed }): Parameters<typeof table>[0][0] => [
    oneLine(path),
    ["green", added === undefined ? "" : `+${added}`],
    ["red", removed === undefined ? "" : `-${removed}`],
    ["dim", status === "modified" ? "" : status],
  ]);
  return files.length > 0
    ? [...table(rows), `${count(files.length, "file")} +${sum("added")} -${sum("removed")}`]
    : [];
}
