import { openTransferContext } from "../../lib/frameworks/open_transfer_context.ts";
import { findStartable } from "../../lib/tools/start_tool.ts";
import { routeFlags } from "../../lib/transfer/choose_remote.ts";
import { continueIn } from "../../lib/transfer/continue_in.ts";
import { listHandoffs } from "../../lib/transfer/list_handoffs.ts";
import { pickup } from "../../lib/transfer/pickup.ts";
import { defineCommand, usageError } from "../command.ts";
import { errorLines, isFancy, print, styled, tell, warningLine } from "../output.ts";
import { interruptible } from "../terminal.ts";
import { handoffList, pickupLines } from "../views/pickup.ts";
import { undoCommand } from "../views/preview.ts";
import { tellSwitch } from "../views/switch.ts";

export default defineCommand({
  summary: "Fetch a handoff and carry on from it",
  arguments: "[ID] [-- ARG...]",
  details:
    `On a clean checkout, switches to the handoff's branch and applies its commits and edits, all or
    nothing. Takes the current branch's handoff unless ID, a commit or a branch, names another. With
    none waiting, prints the document of the latest session here that did any work.`,
  flags: {
    "list": { help: "Only list the remote's handoffs" },
    "no-apply": { help: "Only print the document" },
    "keep": { help: "Keep your edits to files that the handoff does not touch" },
    "in": { value: "TOOL", help: "Then start this tool with the document, and with each ARG" },
    "remote": { value: "NAME", help: "The remote, if not origin" },
    "ref": { value: "NAME", help: "The branch that was given to `handoff --ref`" },
  },
  example: "",
  async run({ flags, args: [id], paths: args, directory }) {
    const { "in": tool, "no-apply": noApply, list } = flags;
    if (tool === undefined && args.length > 0) {
      throw usageError("What follows `--` is for a tool, and none is named", "Add --in TOOL");
    }
    if (tool !== undefined && (list || noApply)) {
      throw usageError("--in cannot go with --list or --no-apply", "Leave one of them out");
    }
    if (tool !== undefined) findStartable(tool);
    // Not a spinner, which would write over git's password prompt.
    if (isFancy(Deno.stderr)) tell(styled("dim", "Fetching…"));
    const context = await openTransferContext({ directory });
    if (list) {
      const handoffs = await listHandoffs(context, flags);
      return { json: handoffs, lines: handoffList(handoffs) };
    }
    const result = await interruptible((signal) =>
      pickup({ ...context, signal }, { ...flags, id, noApply })
    );
    const { document, handoff, undoId, fetchError } = result;
    const json = { ...result, undo: undoId && undoCommand(undoId) };
    const lines = pickupLines(result, routeFlags(flags));
    const messages = result.warnings.map((warning) => warningLine(warning));
    if (fetchError) messages.push(...errorLines(fetchError));
    if (tool === undefined || fetchError) {
      return { json, lines: [document, ...lines], messages, exitCode: fetchError ? 1 : 0 };
    }
    if (!flags.json) print(lines);
    tell(...messages);
    const arrived = handoff && document ? document : undefined;
    const exitCode = await continueIn(context, {
      tool,
      args,
      document: arrived,
      onStart: tellSwitch,
    });
    return { json, lines: [], exitCode };
  },
});
