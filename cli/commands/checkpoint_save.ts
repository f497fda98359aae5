import { Sandbox } from "../../lib/auto/sandbox.ts";
import { readLimits } from "../../lib/store/limits.ts";
import { defineCommand } from "../command.ts";
import { styled, warningLine } from "../output.ts";
import { withProgress } from "../terminal.ts";
import { describeSize, pathLines } from "../views/receipts.ts";

export default defineCommand({
  summary: "Save this worktree now",
  details: "Works with the hooks on or off, and changes nothing in the checkout or its .git.",
  flags: { message: { short: "m", value: "NOTE", help: "A note for the list and the document" } },
  example: `-m "before the refactor"`,
  async run({ flags, directory }) {
    using sandbox = new Sandbox();
    const receipt = await withProgress(
      "Saving",
      () => sandbox.run("saveCheckpoint", { input: { directory, note: flags.message } }),
    );
    const { problem } = readLimits();
    return {
      json: receipt,
      lines: [
        `Saved checkpoint ${receipt.id}: ${describeSize(receipt)}`,
        ...pathLines(styled("yellow", "not saved"), receipt.skipped),
      ],
      messages: [problem && warningLine(problem.message)],
    };
  },
});
