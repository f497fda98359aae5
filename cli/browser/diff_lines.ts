import { displayPath, type GitPath } from "../../lib/git/git_path.ts";
import { diffCheckpoint, type DiffOptions } from "../../lib/history/diff.ts";
import type { Context } from "../../lib/history/worktree_history.ts";
import { Failure } from "../../lib/system/failure.ts";
import { clip } from "../../lib/system/text.ts";
import { type Line, runnable, styled } from "../output.ts";
import { colouredPatch } from "../views/patch.ts";

const MOST = { bytes: 2 ** 18, lines: 2000, lineLength: 1000 };

/** The start of a diff, short enough for a pane. One that cannot be made gives the reason. */
export async function diffLines(
  context: Context,
  options: Pick<DiffOptions, "id" | "against" | "paths">,
): Promise<Line[]> {
  const colour = colouredPatch();
  const lines: Line[] = [];
  let bytes = 0;
  const onPatch = (chunk: Uint8Array) => {
    lines.push(...colour(chunk).slice(0, MOST.lines + 1).flatMap(shortened));
    bytes += chunk.length;
    if (bytes > MOST.bytes || lines.length > MOST.lines) {
      throw new Failure(runnable(`Cut here. See it all with \`${diffCommand(options)}\``));
    }
  };
  try {
    await diffCheckpoint(context, { ...options, onPatch });
    return lines.length > 0 ? lines : ["", "No file that git sees differs."];
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return [...lines.slice(0, MOST.lines), "", styled("yellow", error.message)];
  }
}

/** A pane is narrow, so a file's header becomes its name, and a minified line is cut. */
function shortened(line: Line): Line[] {
  if (typeof line === "string") return [clip(line, MOST.lineLength)];
  if (!line || Array.isArray(line)) return [line];
  if (line.style !== "bold") return [styled(line.style, clip(line.text, MOST.lineLength))];
  const [, path] = /^diff --git "?a\/(.*?)"? "?b\/\1"?$/.exec(line.text) ?? [];
  if (path) return ["", styled("bold", displayPath(unquoted(path)))];
  if (/^(index|---|\+\+\+) /.test(line.text)) return [];
  return [styled("dim", line.text.replace(/ mode 100644$/, ""))];
}

/** Git writes each byte beyond ASCII as an octal escape. */
function unquoted(path: string): GitPath {
  return path.replace(
    /\\([23][0-7]{2}|["\\])/g,
    (_, code) => code.length === 1 ? code : String.fromCharCode(parseInt(code, 8)),
  );
}

function diffCommand({ id, against }: Pick<DiffOptions, "id" | "against">): string {
  if (typeof against === "string") return `specweave diff --${against} ${id}`;
  return `specweave diff ${id}${against ? ` ${against.id}` : ""}`;
}
