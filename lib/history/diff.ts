import { worktreeOf } from "../git/find_worktree.ts";
import { byPath, displayPath, within } from "../git/git_path.ts";
import {
  allChanges,
  asCommitted,
  emptyRepository,
  privateFiles,
  type Snapshot,
} from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import { readSnapshot } from "../store/read_stored.ts";
import { Failure } from "../system/failure.ts";
import { isFolder } from "../system/files.ts";
import { type Checkpoint, stepBefore } from "./checkpoint.ts";
import { findCheckpoint } from "./find_checkpoint.ts";
import { compare, type Comparison, patchOf } from "./compare.ts";
import { capturePresent } from "./present.ts";
import { review } from "./review.ts";
import { typedPaths } from "./typed_paths.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";

/** What to compare. */
export interface DiffOptions {
  /** The start of an id, or `latest`. */
  id: string;
  /** A second id; `step` or `turn` for what the one that led to `id` changed; else the checkout. */
  against?: { id: string } | "step" | "turn" | undefined;
  /** Only these files and folders. An ignored or outside file is compared only if it is named. */
  paths?: string[] | undefined;
  /** Receives the patch in pieces. */
  onPatch?: ((chunk: Uint8Array) => void | Promise<void>) | undefined;
  /** Include binary files in it, so that `git apply` takes it. */
  binary?: boolean | undefined;
}

/** A file that differs. */
export interface DiffEntry {
  /** Relative to the worktree, unless it lies outside. */
  path: string;
  /** What happened to it on the way from the first state to the second. */
  status: "added" | "deleted" | "modified";
  /** Absent for a binary or large file. */
  added?: number;
  /** Absent for a binary or large file. */
  removed?: number;
}

/** Compares a checkpoint's files with another's, or with the checkout. */
export async function diffCheckpoint(context: Context, options: DiffOptions): Promise<DiffEntry[]> {
  const { id, against, onPatch, binary = false } = options;
  const here = worktreeOf(context.directory);
  const named = await findCheckpoint(context, { id, worktree: here });
  using history = await WorktreeHistory.open(context, {
    worktree: isFolder(named.journal.worktree) ? named.journal.worktree : here,
  });
  history.alsoRead(named.journal);
  const paths = typedPaths(options.paths ?? [], { root: here, directory: context.directory });
  const read = (step: Step) => readSnapshot(history.transaction, step);
  let pair: [Snapshot, Snapshot];
  if (typeof against === "string") {
    const [from, to] = await spanOf(named, { history, whole: against });
    pair = [from ? await read(from) : asCommitted(await read(to)), await read(to)];
  } else if (against) {
    const other = await findCheckpoint(context, { id: against.id, worktree: here });
    history.alsoRead(other.journal);
    pair = [await read(named.first), await read(other.first)];
  } else {
    const saved = await read(named.first);
    const edited = allChanges(saved).map(([path]) => path);
    const targets = paths.filter((path) => privateFiles(saved).has(path));
    pair = [
      saved,
      (await capturePresent(history, {
        commits: "none",
        automatic: saved.partial,
        edited,
        targets,
      })).captured.snapshot,
    ];
  }
  const comparison = await compare(pair, { history });
  if (comparison.parts.some(({ isWhole, before, after }) => !isWhole && before.git && after.git)) {
    throw new Failure(
      `Cannot compare with checkpoint ${named.first.id}: a commit that it needs is not here`,
      {
        hint: "Run the command in a clone of its repository, after `git fetch`",
      },
    );
  }
  const entries: DiffEntry[] = [];
  for (const { part, files } of selected(comparison, paths)) {
    // A tree cannot hold an absolute path.
    const relative = files.map((file) => ({ ...file, path: file.path.replace(/^(\w:)?\/+/, "") }));
    const patch = await patchOf(relative, { part, history });
    if (onPatch) { for await (const chunk of patch.stream({ binary })) await onPatch(chunk); }
    const lines = await patch.countLines();
    files.forEach(({ path, from, to }, at) => {
      const status = !from ? "added" : !to ? "deleted" : "modified";
      entries.push({ path: displayPath(path), status, ...lines.get(relative[at]!.path) });
    });
  }
  return entries;
}

/** The steps before and after the step that began a checkpoint, or the whole turn that it is in. */
async function spanOf(
  checkpoint: Checkpoint,
  { history, whole }: { history: WorktreeHistory; whole: "step" | "turn" },
): Promise<[Step | undefined, Step]> {
  const { journal, first } = checkpoint;
  const { added } = await review(history);
  const changeOf = (step: Step) => added.get(step.order)?.change ?? step.change;
  const change = changeOf(journal.log.at(first.order) ?? first);
  const turn = whole === "turn"
    ? change?.turn ?? checkpoint.steps.findLast((step) => step.turn)?.turn
    : undefined;
  const steps = turn
    ? journal.log.after(turn - 1).filter((step) => changeOf(step)?.turn === turn).toArray()
    : [];
  return [stepBefore({ journal, first: steps[0] ?? first }), steps.at(-1) ?? first];
}

function selected({ before, after, parts, private: hidden }: Comparison, paths: string[]) {
  // A file that one side holds as private stays so, even where the other has it untracked.
  const secret = new Set([...before.private, ...after.private].map(({ path }) => path));
  const isAsked = within(paths.length > 0 ? paths : [""]);
  const groups = parts.map(({ after, files }) => ({
    part: after,
    files: files.filter(({ path }) => isAsked(path) && (!secret.has(path) || paths.includes(path))),
  }));

  const named = hidden.filter(({ path }) => paths.includes(path));
  groups.push({ part: emptyRepository({ prefix: "", format: "sha1" }), files: named });
  return groups.filter(({ files }) => files.length > 0).map(({ part, files }) => ({
    part,
    files: files.sort(byPath),
  }));
}
