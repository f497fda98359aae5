import { handToWorker } from "../../lib/auto/request.ts";
import { confined } from "../../lib/auto/sandbox.ts";
import { redactNote } from "../../lib/history/redact_note.ts";
import { displaySkips } from "../../lib/snapshot/snapshot.ts";
import { identify } from "../../lib/store/identity.ts";
import { readLimits } from "../../lib/store/limits.ts";
import { defineCommand } from "../command.ts";
import { styled, warningLine } from "../output.ts";
import { withProgress } from "../terminal.ts";
import { describeState, pathLines } from "../views/receipts.ts";

export default defineCommand({
  summary: "Save this worktree now",
  details: "Works with the hooks on or off, and changes nothing in the checkout or its .git.",
  flags: { message: { short: "m", value: "NOTE", help: "A note for the list and the document" } },
  example: `-m "before the refactor"`,
  async run({ flags, directory }) {
    const input = { directory, note: await redactNote(flags.message) };
    const saved = await withProgress("Saving", () => confined("saveNow", input));
    const { step, worktree } = saved;
    // A script reads the receipt's files at once. Otherwise a worker writes them.
    const receipt = flags.json
      ? await (await import("../receipt_now.ts")).writeReceiptNow(saved, directory)
      : undefined;
    if (!receipt) {
      handToWorker([{
        ...await identify(worktree, step.session),
        directory,
        trigger: step.trigger,
        savedAs: step.order,
      }]);
    }
    const { problem } = readLimits();
    return {
      json: receipt,
      lines: [
        `Saved checkpoint ${step.id}: ${describeState(step)}`,
        ...pathLines(styled("yellow", "not saved"), displaySkips(step.skipped ?? [])),
      ],
      messages: [problem && warningLine(problem.message)],
    };
  },
});
