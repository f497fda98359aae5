import { resolveCheckpoint } from "../../lib/history/resolve.ts";
import { worktreeOf } from "../../lib/git/find_worktree.ts";
import { diffCheckpoint } from "../../lib/restore/compare.ts";
import { isFolder } from "../../lib/system/files.ts";
import { defineCommand } from "../command.ts";
import { type Line, print, styled } from "../output.ts";
import { writeAll } from "../write_all.ts";

export default defineCommand({
  summary: "Compare a checkpoint with the checkout or another",
  arguments: "ID [ID]",
  details:
    `Shows the way from the first to the second, so what a restore would bring back has a minus.
    Sent to a file or a pipe, the output is an exact patch for \`git apply\`.`,
  flags: {},
  example: "latest",
  async run({ flags, args: [first, second], directory }) {
    const here = worktreeOf(directory);
    const older = await resolveCheckpoint(first!, { worktree: here, toLookAt: true });
    const newer = second === undefined
      ? undefined
      : await resolveCheckpoint(second, { worktree: here, toLookAt: true });
    const binary = !Deno.stdout.isTerminal();
    const files = await diffCheckpoint(older, {
      newer,
      worktree: isFolder(older.cwd) ? older.cwd : here,
      binary,
      onPatch: flags.json
        ? undefined
        : binary
        ? (chunk) => writeAll(Deno.stdout, chunk)
        : colourPrinter(),
    });
    return {
      json: files,
      lines: [],
      messages: [files.length === 0 && !flags.json && "No file differs."],
    };
  },
});

function colourPrinter(): (chunk: Uint8Array) => void {
  const decoder = new TextDecoder();
  let rest = "";
  let inHunk = false;
  const colour = (line: string): Line => {
    inHunk = line.startsWith("@@") || (inHunk && /^[-+ \\]/.test(line));
    if (!inHunk) return styled("bold", line);
    const style = ({ "@": "cyan", "+": "green", "-": "red" } as const)[line[0]!];
    return style ? styled(style, line) : line;
  };
  return (chunk) => {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
    rest = lines.pop()!;
    print(lines.map(colour));
  };
}
