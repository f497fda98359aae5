import { worktreeOf } from "../git/find_worktree.ts";
import { displayPath } from "../git/git_path.ts";
import { countedPreviewOf, type Preview } from "../restore/preview.ts";
import type { Step } from "../snapshot/step.ts";
import { Failure } from "../system/failure.ts";
import { tildePath } from "../system/home.ts";
import { listSome } from "../system/text.ts";
import { changeCheckout, checkExpected, lockWorktree } from "./change_checkout.ts";
import { findCheckpoint } from "./find_checkpoint.ts";
import { planUndo } from "./plan_undo.ts";
import { capturePresent } from "./present.ts";
import type { ChangeOptions } from "./restore.ts";
import { review, reviewedSteps } from "./review.ts";
import type { Review } from "./review_state.ts";
import { ourCommandIn } from "./turns.ts";
import { typedPaths } from "./typed_paths.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";

/** What to take back. */
export interface UndoOptions extends ChangeOptions {
  /** The step that led to this checkpoint. Without it, the newest turn that has not been undone. */
  id?: string | undefined;
  /** The whole turn of that step. */
  turn?: boolean | undefined;
  /** Where later edits clash, take the earlier version. */
  force?: boolean | undefined;
}

/** What an undo took back, or would. */
export interface UndoResult {
  /** The checkpoint that the turn or step had led to. */
  id: string;
  /** Whether a whole turn was taken back. */
  isTurn: boolean;
  /** When it ended, as an ISO time. */
  at: string;
  /** A tool's name, or `you`. */
  by: string;
  /** The turn's request, or the step's call. */
  what: string | null;
  /** What taking it back changed. */
  changes: Preview;
  /** The checkpoint that reverses that; `null` after a dry run, or if nothing had to change. */
  undoId: string | null;
  /** What deserves a look, such as commits that stay. */
  warnings: string[];
}

/** Takes back a turn or a step, and keeps all later edits. */
export async function undo(context: Context, options: UndoOptions): Promise<UndoResult> {
  const worktree = worktreeOf(context.directory);
  using _alone = options.dryRun ? undefined : await lockWorktree(context, worktree);
  using history = await WorktreeHistory.open(context, { worktree });
  const [result, present] = await Promise.all([
    review(history),
    capturePresent(history, { runFilters: true }),
  ]);
  const paths = options.paths?.length
    ? typedPaths(options.paths, { root: present.captured.root, directory: context.directory })
    : undefined;
  const { steps, isTurn } = await stepsToUndo(context, { history, result, options });
  const { plan, clashes, warnings } = await planUndo(context, {
    history,
    result,
    present,
    steps,
    paths,
    force: options.force,
  });
  const { id, at, change } = steps.at(-1)!;
  const stuck = [...clashes.map(displayPath), ...plan.blocked.map(({ path }) => displayPath(path))];
  if (stuck.length > 0) {
    const cause = clashes.length > 0
      ? `later edits clash with it in ${listSome(clashes.map(displayPath), 20)}`
      : `${stuck[0]}: ${plan.blocked[0]!.reason}`;
    throw new Failure(`Cannot undo ${id}: ${cause}. Nothing was changed`, {
      hint: clashes.length > 0
        ? "Add --force to take the earlier version of those, or name the other files after `--`"
        : "Clear the way, or name the other files after `--`",
    });
  }
  const what = isTurn ? change?.request : change?.call?.text ?? change?.request;
  const shown = {
    id,
    isTurn,
    at,
    by: change?.tool ?? "you",
    what: what ?? null,
    changes: await countedPreviewOf(plan),
    undoId: null,
    warnings,
  };
  if (options.dryRun) return shown;
  checkExpected(options.expected, shown.changes);
  // A turn of which only some files were taken back is still there to be undone.
  const purpose = { command: "undo" as const, steps: paths ? [] : steps.map(({ order }) => order) };
  return {
    ...shown,
    undoId: await changeCheckout(context, {
      history,
      present,
      plan,
      purpose,
      note: `Before undoing ${id}`,
    }),
  };
}

/** The steps whose changes are to be taken back, oldest first. */
async function stepsToUndo(
  context: Context,
  { history, result, options }: { history: WorktreeHistory; result: Review; options: UndoOptions },
): Promise<{ steps: Step[]; isTurn: boolean }> {
  const all = () => reviewedSteps(history, result);
  const named = options.id === undefined
    ? undefined
    : await findCheckpoint(context, { id: options.id, worktree: history.worktree });
  if (named && named.journal.worktree !== history.worktree) {
    throw new Failure(`Cannot undo ${named.first.id}: it was saved in another worktree`, {
      hint: `Run the command in ${tildePath(named.journal.worktree)}`,
    });
  }
  const step = named
    ? reviewedSteps(history, result, { from: named.first.order }).next().value
    : newestToUndo(all());
  if (!step) {
    throw new Failure("Cannot undo: no turn here has changed anything that is not undone yet", {
      hint: "See the history with `specweave list`, and name a step with `specweave undo ID`",
    });
  }
  const turn = named && !options.turn ? undefined : step.change?.turn;
  if (turn === undefined) return { steps: [step], isTurn: false };
  const steps: Step[] = [];
  for (const one of all()) {
    if (one.order < turn) break;
    if (one.change?.turn === turn && one.change.by === "agent") steps.unshift(one);
  }
  return { steps: steps.length > 0 ? steps : [step], isTurn: true };
}

/** The last step of the newest turn that changed anything and has not been undone. */
function newestToUndo(newestFirst: Iterable<Step>): Step | undefined {
  const [undone, reversed, passed] = [
    new Set<number>(),
    new Set<string>(),
    new Set<number | undefined>(),
  ];
  let unrecorded = 0;
  let later: Step | undefined;
  for (const step of newestFirst) {
    const { purpose, change, id, order } = step;
    if (purpose?.command === "restore" && !reversed.has(id)) reversed.add(purpose.id);
    if (purpose?.command === "undo" && !reversed.has(id) && later?.trigger === "applied") {
      for (const one of purpose.steps) {
        undone.add(one);
      }
    }
    // In a sandbox an undo can record nothing, so only its call tells of it.
    if (change && step.trigger !== "safety" && ourCommandIn(change.call) === "undo") unrecorded++;
    later = step.trigger === "applied" || step.trigger === "safety" ? step : later;
    if (change?.by !== "agent" || undone.has(order) || passed.has(change.turn)) continue;
    if (unrecorded-- <= 0) return step;
    passed.add(change.turn);
  }
}
