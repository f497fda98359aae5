import { worktreeOf } from "../git/find_worktree.ts";
import { displayPath } from "../git/git_path.ts";
import { isEmpty } from "../restore/apply.ts";
import { countedPreviewOf, type Preview } from "../restore/preview.ts";
import { displaySkips } from "../snapshot/snapshot.ts";
import { Failure } from "../system/failure.ts";
import { tildePath } from "../system/home.ts";
import { count, listSome, oneLine } from "../system/text.ts";
import { changeCheckout, checkExpected, lockWorktree } from "./change_checkout.ts";
import { namedToUndo, turnsToUndo } from "./choose_undo.ts";
import { planUndo, type UndoPlan } from "./plan_undo.ts";
import { capturePresent, type Present } from "./present.ts";
import type { ChangeOptions } from "./restore.ts";
import { review } from "./review.ts";
import type { Review } from "./review_state.ts";
import { typedPaths } from "./typed_paths.ts";
import { type Candidate, inOrder, turnsElsewhere } from "./undo_elsewhere.ts";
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
  /** Where: another repository, if that is what the turn changed. */
  worktree: string;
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

/** A worktree, locked and read. */
interface Scene {
  history: WorktreeHistory;
  result: Review;
  present: Present;
}

type Planned = Candidate & UndoPlan & Scene;

const MOST_PASSED_NAMED = 3;

/** Takes back a turn or a step, and keeps all later edits. */
export async function undo(context: Context, options: UndoOptions): Promise<UndoResult> {
  using held = new DisposableStack();
  const enter = async (worktree: string): Promise<Scene> => {
    if (!options.dryRun) held.use(await lockWorktree(context, worktree));
    const history = held.use(await WorktreeHistory.open(context, { worktree }));
    const [result, present] = await Promise.all([
      review(history),
      capturePresent(history, { runFilters: true }),
    ]);
    return { history, result, present };
  };
  const here = await enter(worktreeOf(context.directory));
  const paths = options.paths?.length
    ? typedPaths(options.paths, { root: here.present.captured.root, directory: context.directory })
    : undefined;
  const planned = async ({ worktree, ...undoable }: Candidate): Promise<Planned> => {
    const scene = { ...worktree ? await enter(worktree) : here, ...undoable };
    return { ...scene, ...await planUndo(context, { ...scene, paths }) };
  };
  const { chosen, passed } = options.id === undefined
    ? await firstWithChanges(
      inOrder(
        turnsToUndo({ ...here, paths }),
        paths ? [] : await turnsElsewhere(context, here),
      ),
      planned,
    )
    : {
      chosen: await planned(
        await namedToUndo(context, { ...here, id: options.id, isTurn: options.turn }),
      ),
      passed: [],
    };
  refuseIfStuck({ ...chosen, clashes: options.force ? [] : chosen.clashes });
  const { history, present, plan, steps, isTurn, warnings, alsoChanged = [] } = chosen;
  const { id, at, change } = steps.at(-1)!;
  const what = isTurn ? change?.request : change?.call?.text ?? change?.request;
  const shown = {
    worktree: history.worktree,
    id,
    isTurn,
    at,
    by: change?.tool ?? "you",
    what: what ?? null,
    changes: await countedPreviewOf(plan),
    undoId: null,
    warnings: [
      ...describePassed(passed),
      ...warnings,
      ...alsoChanged.map((other) =>
        `that turn also changed ${tildePath(other)}; undo again to take that back`
      ),
    ],
  };
  if (options.dryRun) return shown;
  checkExpected(options.expected, shown.changes);
  // A turn of which only some files were taken back is still there to be undone. One that was passed
  // over is not: it could clash with the state before it.
  const done = paths
    ? []
    : [...passed, chosen].filter((turn) => turn.history === history).flatMap(({ steps }) => steps);
  return {
    ...shown,
    undoId: await changeCheckout(context, {
      history,
      present,
      plan,
      purpose: { command: "undo", steps: done.map(({ order }) => order) },
      note: `Before undoing ${id}`,
    }),
  };
}

/** A turn of which nothing is left to take back, and why, if not just because it is back already. */
type Passed = Pick<Planned, "steps" | "history"> & { reasons: string[] };

/** The first turn of which anything is left to take back, and those before it. */
async function firstWithChanges(
  turns: Iterable<Candidate>,
  planned: (turn: Candidate) => Promise<Planned>,
): Promise<{ chosen: Planned; passed: Passed[] }> {
  const passed: Passed[] = [];
  for (const turn of turns) {
    const chosen = await planned(turn);
    const { plan, clashes, warnings, steps, history } = chosen;
    if (!isEmpty(plan) || clashes.length + plan.blocked.length > 0) return { chosen, passed };
    const kept = displaySkips(plan.spared).map(({ path, reason }) => `${path} stays: ${reason}`);
    passed.push({ steps, history, reasons: [...warnings, ...kept.slice(0, MOST_PASSED_NAMED)] });
  }
  const cause = describePassed(passed).join("; ") ||
    "no turn here has changed anything that is not undone yet";
  throw new Failure(`Cannot undo: ${cause}`, {
    hint: "See the history with `specweave list`, and name a step with `specweave undo ID`",
  });
}

function describePassed(passed: Passed[]): string[] {
  const named = passed.slice(0, MOST_PASSED_NAMED).map(({ steps, reasons }) => {
    const { id, change } = steps.at(-1)!;
    const name = change?.request ? `"${oneLine(change.request, 40)}"` : id;
    const why = reasons.length > 0 ? ` (${oneLine(reasons.join("; "))})` : "";
    return `the turn ${name} has nothing left to take back${why}`;
  });
  const more = passed.length - named.length;
  return more > 0 ? [...named, `the same goes for ${count(more, "earlier turn")}`] : named;
}

function refuseIfStuck({ steps, clashes, plan: { blocked: [blocked] } }: Planned): void {
  const refusal = (cause: string, hint: string) =>
    new Failure(`Cannot undo ${steps.at(-1)!.id}: ${cause}. Nothing was changed`, { hint });
  if (clashes.length > 0) {
    throw refusal(
      `later edits clash with it in ${listSome(clashes.map(displayPath), 20)}`,
      "Add --force to take the earlier version of those, or name the other files after `--`",
    );
  }
  if (blocked) {
    throw refusal(
      `${displayPath(blocked.path)}: ${blocked.reason}`,
      "Clear the way, or name the other files after `--`",
    );
  }
}
