import type { HeadPreview, Preview } from "../../lib/restore/preview.ts";
import { programName } from "../../lib/store/program.ts";
import { tildePath } from "../../lib/system/home.ts";
import { count } from "../../lib/system/text.ts";
import { errorLines, type Line, styled } from "../output.ts";
import { pathLines } from "./receipts.ts";

/** Names the worktree that is changed, unless the command was run there. */
export function worktreeHeading(worktree: string, { here }: { here: string | undefined }): Line {
  return worktree !== here && styled("bold", `In ${tildePath(worktree)}:`);
}

/** What a restore, recover, undo or pickup changes. */
export function previewLines(preview: Preview): Line[] {
  const { write, index, heads, spared, blocked, lines: counts = {} } = preview;
  const counted = (path: string) =>
    Object.hasOwn(counts, path)
      ? `${path} +${counts[path]!.added} -${counts[path]!.removed}`
      : path;
  const lines = [
    ...heads.flatMap(headLines),
    ...pathLines(styled("green", "write "), write.map(counted)),
    ...pathLines(styled("red", "delete"), preview.delete.map(counted)),
    index.length > 0 && `  index  set the staged state of ${count(index.length, "path")}`,
    ...pathLines(styled("dim", "keep  "), spared),
    ...pathLines(styled("yellow", "cannot"), blocked),
  ].filter(Boolean);
  return lines.length > 0 ? lines : ["  Nothing differs."];
}

/** The command that reverses some changes, from their safety saves in the order in which they were made. */
export function undoCommand(...undoIds: string[]): string {
  return undoIds.toReversed().map((id) => `${programName()} restore ${id} --yes`).join(" && ");
}

/** The error for paths that could not be put back, if there are any. */
export function blockedLines(verb: string, previews: Preview[]): Line[] {
  const paths = previews.reduce((sum, { blocked }) => sum + blocked.length, 0);
  const rest = previews.some(({ isEmpty }) => !isEmpty) ? "; the rest is done" : "";
  return paths > 0
    ? errorLines({
      message: `Cannot ${verb} ${count(paths, "path")}${rest}`,
      hint: "Clear the way and run it again, or use `specweave restore ID --to DIR`",
    })
    : [];
}

function headLines(preview: HeadPreview): Line[] {
  const { repository, outcome, git, operation, head, branch } = preview;
  const where = repository === "." ? "" : ` in ${repository}`;
  const label = ["  ", styled("cyan", "HEAD  "), `${where} `];
  const place = `${branch ?? "a detached commit"}${head ? ` at ${head.slice(0, 7)}` : ""}`;
  // Each is named, however many there are.
  const goes = (kind: string, names: string[]) =>
    names.flatMap((name) => pathLines(styled("red", "delete"), [`${kind} ${name}${where}`]));
  return [
    git === "created" && outcome === "same" && [label, `is made anew, on ${place}`],
    outcome === "moves" && [label, `goes to ${place}`],
    outcome === "stays" && [label, `stays on ${place}, which is not the saved commit`],
    operation === "restored" && [label, "goes back into the saved merge, rebase or the like"],
    operation === "ended" && [label, "leaves the merge, rebase or the like that is under way"],
    ...pathLines("branch", [
      ...preview.spareBranches.map((name) => `${name} gets the saved commits`),
      ...preview.movedBranches.map(({ name, to }) => `${name} goes to ${to.slice(0, 7)}`),
    ]),
    ...pathLines("stash ", preview.stashes),
    ...goes("branch", preview.deletedBranches),
    ...goes("stash", preview.droppedStashes),
    ...goes("repository", git === "removed" ? [".git"] : []),
  ];
}
