import type { Plan } from "../restore/plan_types.ts";
import { worktreeOf } from "../git/find_worktree.ts";
import { displayPath } from "../git/git_path.ts";
import { countedPreviewOf, type Preview } from "../restore/preview.ts";
import { keyOf } from "../snapshot/loss.ts";
import { displaySkips, type Skip } from "../snapshot/snapshot.ts";
import { Failure } from "../system/failure.ts";
import { REMOTE_COMMITS } from "../tools/event.ts";
import { changeCheckout, checkExpected, lockWorktree } from "./change_checkout.ts";
import { findCheckpoint } from "./find_checkpoint.ts";
import { describeWork } from "./losses/find_losses.ts";
import { listLosses, type OpenLoss, type Scene, stillMissing } from "./losses/open_losses.ts";
import { onlyAt, sceneOf, surveyLosses, timeOf } from "./losses/survey_losses.ts";
import { type Beside, planRecovery } from "./plan_recovery.ts";
import type { ChangeOptions } from "./restore.ts";
import { typedPlace } from "./typed_paths.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";

/** What to recover. */
export interface RecoverOptions extends ChangeOptions {
  /** The checkpoint just after a loss, or just before it. Without it, the newest turn's losses. */
  id?: string | undefined;
}

/** A step after which work was gone. */
export interface LossSummary {
  /** What to give to `recover`. */
  id: string;
  /** The last checkpoint that has the work. */
  before: string;
  /** Where it was lost. */
  worktree: string;
  /** When it was seen, as an ISO time. */
  at: string;
  /** A tool's name, or `you`. */
  by: string;
  /** The shell line or the edit that did it, where that is known. */
  call: string | null;
  /** What was lost, in a few words. */
  lost: string;
  /** The first of its files. */
  paths: string[];
}

/** What a recovery did to one worktree, or would. */
export interface Recovery {
  /** Which one. */
  worktree: string;
  /** The losses that were taken. */
  losses: LossSummary[];
  /** What that changed. */
  changes: Preview;
  /** Lost versions that were put elsewhere. */
  beside: Beside[];
  /** The checkpoint that reverses it; `null` after a dry run, or if nothing had to change. */
  undoId: string | null;
}

/** What `recover` found and did. */
export interface RecoverResult {
  /** Empty if there was nothing to recover. */
  recoveries: Recovery[];
  /** The newest of the other open losses. */
  others: LossSummary[];
  /** What recent calls were about to destroy that could not be saved, with the call. */
  missed: (Skip & { call: string })[];
  /** What the last save left out. */
  notSaved: Skip[];
}

const MOST = { others: 5, paths: 20, missedSteps: 200 };

/** Brings lost work back, and keeps all that was written since. */
export async function recover(context: Context, options: RecoverOptions): Promise<RecoverResult> {
  const worktree = worktreeOf(context.directory);
  const places = options.paths?.length
    ? options.paths.map((path) => typedPlace(path, context.directory))
    : undefined;
  using opened = new DisposableStack();
  if (!options.dryRun) opened.use(await lockWorktree(context, worktree));
  const { here, losses } = await surveyLosses(context, { worktree, opened, places });
  const named = options.id === undefined
    ? undefined
    : await lossesNamed(context, { id: options.id, here, opened, places });
  const { chosen, others } = await choose(losses, named);
  const missed = missedLately(here.history, { chosen });

  const planned: { scene: Scene; own: OpenLoss[]; plan: Plan; recovery: Recovery }[] = [];
  for (const [scene, own] of Map.groupBy(chosen, (loss) => loss.scene)) {
    const { plan, beside } = await planRecovery(context, {
      scene,
      losses: own,
      here,
      comingBack: planned.map(({ plan }) => plan),
    });
    const changes = await countedPreviewOf(plan);
    planned.push({
      scene,
      own,
      plan,
      recovery: {
        worktree: scene.home.worktree,
        losses: own.map(summaryOf),
        changes,
        beside,
        undoId: null,
      },
    });
  }
  if (!options.dryRun) {
    checkExpected(
      options.expected,
      planned.map(({ recovery }) => recovery.changes),
    );
  }
  for (const { scene, own, plan, recovery } of options.dryRun ? [] : planned) {
    const blocked = new Set(plan.blocked.map(({ path }) => path));
    const keys = own.map((
      { key, work },
    ) => [key, work.map(keyOf).filter((one) => !blocked.has(one))]);
    const purpose = { command: "recover" as const, losses: Object.fromEntries(keys) };
    const note = `Before recovering ${recovery.losses.map(({ id }) => id).join(", ")}`;
    recovery.undoId = await changeCheckout(context, {
      history: scene.home,
      present: scene.present,
      plan,
      purpose,
      note,
    });
  }
  return {
    recoveries: planned.map(({ recovery }) => recovery),
    others,
    missed,
    notSaved: displaySkips(here.present.captured.snapshot.skipped),
  };
}

/** What calls destroyed unsaved. Commits that a push took from the remote can have been saved after all. */
function missedLately(history: WorktreeHistory, { chosen }: { chosen: OpenLoss[] }) {
  const answered = chosen.filter(({ work }) => work.some(({ kind }) => kind === "commits"));
  return history.steps().take(MOST.missedSteps).flatMap(({ missed = [], call }) => {
    const isBack = ({ path }: Skip) =>
      path === REMOTE_COMMITS && answered.some(({ cause }) => cause.call?.id === call?.id);
    return displaySkips(missed.filter((skip) => !isBack(skip)))
      .map((skip) => ({ ...skip, call: call?.text ?? "" }));
  }).take(MOST.paths).toArray();
}

/** The losses of the newest turn that has open ones, unless some are named, and the next few. */
async function choose(losses: AsyncGenerator<OpenLoss>, named: OpenLoss[] | undefined) {
  const [chosen, others]: [OpenLoss[], LossSummary[]] = [named ?? [], []];
  const isNamed = (loss: OpenLoss) =>
    named?.some(({ before, key }) => before === loss.before && key === loss.key);
  for await (const loss of losses) {
    const [first] = chosen;
    if (!named && (!first || belongsWith(loss, first))) chosen.push(loss);
    else if (!isNamed(loss) && others.length < MOST.others) others.push(summaryOf(loss));
    const isPastTurn = named || timeOf(loss) < (first?.cause.turn ?? Infinity);
    if (others.length >= MOST.others && isPastTurn) break;
  }
  return { chosen, others };
}

function belongsWith(loss: OpenLoss, first: OpenLoss): boolean {
  const sessionOf = ({ cause, stepBefore }: OpenLoss) => cause.session ?? stepBefore.session;
  const branchesOf = ({ work }: OpenLoss) =>
    work.flatMap((one) => one.kind === "commits" ? one.tip : []);
  if (loss.scene === first.scene) {
    return (loss.cause.turn !== undefined && loss.cause.turn === first.cause.turn) ||
      loss.after === first.after;
  }
  // A subagent's worktree and its branch go together, and are missed in two places.
  const isSameTurn = sessionOf(loss) === sessionOf(first) &&
    timeOf(loss) >= (first.cause.turn ?? first.stepBefore.turn ?? Infinity);
  // One call can remove many worktrees, each of which counts its turns by itself.
  const isSameCall = sessionOf(loss) === sessionOf(first) &&
    loss.stepBefore.at === first.stepBefore.at;
  return isSameTurn || isSameCall ||
    branchesOf(loss).some((tip) => branchesOf(first).includes(tip));
}

async function lossesNamed(
  context: Context,
  { id, here, opened, places }: {
    id: string;
    here: Scene;
    opened: DisposableStack;
    places: string[] | undefined;
  },
): Promise<OpenLoss[]> {
  const { journal, first } = await findCheckpoint(context, { id, worktree: here.history.worktree });
  const scene = journal.worktree === here.history.worktree ? here : await sceneOf(
    opened.use(await WorktreeHistory.open(context, { worktree: journal.worktree })),
  );
  const all = await Array.fromAsync(listLosses(scene, { all: true }));
  const [after, before] = [
    all.filter(({ stepAfter }) => stepAfter?.id === first.id),
    all.filter(({ stepBefore }) => stepBefore.id === first.id),
  ];
  const missing = async (losses: OpenLoss[]) =>
    (await Array.fromAsync(losses.flatMap((loss) => onlyAt(loss, places) ?? []), stillMissing))
      .filter((loss) => loss !== undefined);
  const found = id.endsWith("^") ? [] : await missing(after);
  // A loss that no save has seen goes by the id of the checkpoint before it.
  found.push(...await missing(before.filter(({ stepAfter }) => found.length === 0 || !stepAfter)));
  if (found.length > 0) return found;
  const cause = after.length + before.length > 0
    ? "what was lost there is back"
    : "no work was lost at that step";
  throw new Failure(`Cannot recover ${first.id}: ${cause}`, {
    hint:
      `See the losses with \`specweave list --lost\`, or take the step back with \`specweave undo ${first.id}\``,
  });
}

function summaryOf({ scene, stepBefore, stepAfter, at, cause, work }: OpenLoss): LossSummary {
  return {
    id: (stepAfter ?? stepBefore).id,
    before: stepBefore.id,
    worktree: scene.history.journal!.worktree,
    at,
    by: cause.tool ?? "you",
    call: cause.call
      ? `${cause.call.kind === "shell" ? "$" : cause.call.kind} ${cause.call.text}`
      : null,
    lost: describeWork(work),
    paths: work.flatMap((one) => one.kind === "file" ? displayPath(one.path) : []).slice(
      0,
      MOST.paths,
    ),
  };
}
