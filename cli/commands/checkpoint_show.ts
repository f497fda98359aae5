import { openContext } from "../../lib/frameworks/open_context.ts";
import { readFile, showCheckpoint } from "../../lib/history/show.ts";
import { tildePath } from "../../lib/system/home.ts";
import { defineCommand, usageError } from "../command.ts";
import { styled } from "../output.ts";
import { Pager } from "../pager.ts";
import { withProgress } from "../terminal.ts";

export default defineCommand({
  summary: "Print a checkpoint's document, or one of its files",
  arguments: "[ID[:PATH]]",
  details:
    `Without an ID: the document of the latest session that did any work. With ID:PATH: that file as it
    was. ID is the start of an id, or \`latest\`; ID^ is the checkpoint before it.`,
  flags: {},
  example: "7f3a:src/app.ts",
  async run({ flags, args: [name], directory }) {
    const context = await openContext({ directory });
    const [, id, path] = /^([^:]*):(.*)/s.exec(name ?? "") ?? [];
    if (path !== undefined) {
      if (flags.json) throw usageError("A file has no JSON form", "Leave out --json");
      await using pager = await Pager.open();
      for await (const chunk of readFile(context, { id: id || "latest", path })) {
        await pager.writeBytes(chunk);
      }
      return;
    }
    const shown = await withProgress("Comparing", () => showCheckpoint(context, name));
    const state = shown.changed === null
      ? "cannot be compared with it"
      : `has ${shown.changed ? "" : "not "}changed since`;
    return {
      json: shown,
      lines: [
        shown.document,
        shown.diffPath && `Patch: ${tildePath(shown.diffPath)}`,
        styled("bold", `The checkout ${state}.`),
      ],
      isLong: true,
    };
  },
});
