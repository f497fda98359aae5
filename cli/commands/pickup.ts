import { openContext } from "../../lib/frameworks/open_context.ts";
import { formatAge } from "../../lib/system/units.ts";
import { describeHandoff } from "../../lib/transfer/fetch_handoffs.ts";
import { pickup, type PickupResult } from "../../lib/transfer/pickup.ts";
import { defineCommand } from "../command.ts";
import { isFancy, runnable, styled, tell } from "../output.ts";
import { previewLines, undoCommand } from "../views/preview.ts";

const OUTCOMES: Record<PickupResult["status"], string> = {
  applied: "Picked up",
  already: "Nothing to apply: this checkout already had",
  shown: "Not applied:",
  local: "Nothing to apply: this handoff was made here and not pushed.",
  none: "No handoff is waiting.",
};

export default defineCommand({
  summary: "Fetch a handoff and carry on from it",
  arguments: "[ID]",
  details:
    `On a clean checkout, switches to the handoff's branch and applies its commits and edits, all or
    nothing. Takes the current branch's handoff unless ID, a commit or a branch, names another.`,
  flags: {
    "no-apply": { help: "Only print the document" },
    "remote": { value: "NAME", help: "The remote, if not origin" },
    "ref": { value: "NAME", help: "The branch that was given to `handoff --ref`" },
  },
  example: "",
  async run({ flags, args: [id], directory }) {
    // Not a spinner, which would write over git's password prompt.
    if (isFancy(Deno.stderr)) tell(styled("dim", "Fetching…"));
    const result = await pickup(await openContext({ directory }), {
      ...flags,
      id,
      noApply: flags["no-apply"],
    });
    const { status, handoff, changes, project, undoId, newerCheckpoint: newer } = result;
    const undo = undoId && undoCommand(undoId);
    return {
      json: { ...result, undo },
      lines: [
        result.document,
        styled(
          "bold",
          handoff ? `${OUTCOMES[status]} ${describeHandoff(handoff)}` : OUTCOMES[status],
        ),
        ...changes ? previewLines(changes) : [],
        ...project,
        ...result.waiting.map((other) => `Also waiting: ${describeHandoff(other)}`),
        newer &&
        runnable(
          `A newer local checkpoint, saved ${
            formatAge(newer.savedAt)
          }, is not applied: \`specweave show ${newer.id}\``,
        ),
        undo && `To undo: ${undo}`,
      ],
    };
  },
});
