import { resolveCheckpoint } from "../../lib/history/resolve.ts";
import { worktreeOf } from "../../lib/git/find_worktree.ts";
import { ensureDiffFile, hasChangedSince } from "../../lib/restore/compare.ts";
import { readText } from "../../lib/system/files.ts";
import { tildePath } from "../../lib/system/home.ts";
import { defineCommand } from "../command.ts";
import { styled } from "../output.ts";
import { withProgress } from "../terminal.ts";

export default defineCommand({
  summary: "Print a checkpoint's document",
  arguments: "[ID]",
  details:
    "Also says whether the checkout has changed since. ID is the start of an id, or `latest`, the default.",
  flags: {},
  example: "7f3a",
  async run({ args: [id = "latest"], directory }) {
    const receipt = await resolveCheckpoint(id, {
      worktree: worktreeOf(directory),
      toLookAt: true,
    });
    const [changed] = await withProgress(
      "Comparing",
      () => Promise.all([hasChangedSince(receipt), ensureDiffFile(receipt)]),
    );
    const document = readText(receipt.docPath) ?? "";
    const state = changed === null
      ? "no longer exists"
      : changed
      ? "has changed since"
      : "has not changed since";
    return {
      json: { ...receipt, changed, document },
      lines: [
        document,
        `Patch: ${tildePath(receipt.diffPath)}`,
        styled("bold", `The checkout ${state}.`),
      ],
    };
  },
});
