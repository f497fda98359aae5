// The losses that can be seen from one worktree: its own, and those of the worktrees around it.
import type { Journal } from "../../store/journal.ts";
import { preload } from "../../store/read_stored.ts";
import { readLoss } from "./close_losses.ts";
import { describeWork } from "./find_losses.ts";
import { noteWentWithoutLoss, wentWithoutLoss } from "./gone_worktree.ts";
import type { Loss, LostWork } from "../../snapshot/loss.ts";
import { locate } from "../../snapshot/snapshot.ts";
import { noteSpentWork } from "../../system/garbage.ts";
import { relativeTo } from "../../system/home.ts";
import { leftBehind } from "../find_checkpoint.ts";
import { capturePresent } from "../present.ts";
import { relatedWorktrees } from "../related.ts";
import { review } from "../review.ts";
import { isOpen, type Review } from "../review_state.ts";
import { type Context, WorktreeHistory } from "../worktree_history.ts";
import { listLosses, type OpenLoss, type Scene, stillMissing } from "./open_losses.ts";

/** One loss to recover and the others that `recover` names, but for those with too many pieces to keep. */
const MOST_AHEAD = { losses: 6, pieces: 1000 };

/** What to look for. */
export interface LossSurvey {
  worktree: string;
  /** Holds the histories open for as long as the losses are used. */
  opened: DisposableStack;
  /** Only work at or below these absolute paths. */
  places?: string[] | undefined;
}

/** The worktree's scene, and the open losses, newest first. Each is checked only when it is asked for. */
export async function surveyLosses(
  context: Context,
  { worktree, opened, places }: LossSurvey,
): Promise<{ here: Scene; losses: AsyncGenerator<OpenLoss> }> {
  const open = async (root: string) =>
    opened.use(await WorktreeHistory.open(context, { worktree: root }));
  const here = await sceneOf(await open(worktree));
  const scenes = [here];
  const related = relatedWorktrees(here.history);
  const former = [
    ...await leftBehind(context, worktree),
    ...related.filter(({ relation }) => relation === "former").map(({ journal }) =>
      journal.worktree
    ),
  ];
  for (const root of former.slice(0, 1)) scenes.push(await inheritedScene(await open(root), here));
  for (
    const { journal, relation, isGone } of related.filter(({ relation }) => relation !== "former")
  ) {
    const history = await open(journal.worktree);
    // A `git status` in every worktree would take too long; their own hooks see what happens there.
    const mayHaveLoss = isGone && !await wentWithoutLoss(journal) || relation === "target" ||
      (await review(history)).state.losses.some(isOpen);
    if (mayHaveLoss && !former.includes(journal.worktree)) scenes.push(await sceneOf(history));
  }
  return { here, losses: newestFirst(scenes, places) };
}

/** Reviews a worktree and reads its present state. */
export async function sceneOf(history: WorktreeHistory): Promise<Scene> {
  const [result, present] = await Promise.all([
    review(history).then((result) => withNewestLosses(result, history)),
    capturePresent(history, { runFilters: true }),
  ]);
  return { history, result, present, home: history };
}

/** Loads what a recovery is likely to need, for which there is time while `git status` runs. */
async function withNewestLosses(result: Review, history: WorktreeHistory): Promise<Review> {
  const losses = new Map(result.losses);
  let newest: Loss | undefined;
  for (const { key, size } of result.state.losses.filter(isOpen).slice(-MOST_AHEAD.losses)) {
    newest = size <= MOST_AHEAD.pieces ? await readLoss(key, { history, result }) : undefined;
    if (newest) losses.set(key, newest);
  }
  await preload(history.transaction, [newest && history.journal!.log.at(newest.before)?.snapshot]);
  return { ...result, losses };
}

/** A deleted checkout's history, with a new clone of it as its present. */
async function inheritedScene(history: WorktreeHistory, here: Scene): Promise<Scene> {
  return {
    ...here,
    history: here.history.continuing(history.journal!),
    result: await review(history),
  };
}

async function* newestFirst(
  scenes: Scene[],
  places: string[] | undefined,
): AsyncGenerator<OpenLoss> {
  const streams = scenes.map((scene) => listLosses(scene));
  const heads = await Array.fromAsync(
    streams,
    async (stream) => (await stream.next()).value as OpenLoss | undefined,
  );
  for (
    let newest;
    (newest = heads.filter((loss) => loss !== undefined).sort((a, b) => timeOf(b) - timeOf(a))[0]);
  ) {
    const loss = onlyAt(newest, places);
    const missing = loss && await stillMissing(loss);
    if (missing) yield missing;
    noteSpentWork(newest.work.length);
    const at = heads.indexOf(newest);
    heads[at] = (await streams[at]!.next()).value;
  }
}

/** Nobody saw when a worktree went, and one that was removed long ago must not hide what was lost since. */
export function timeOf({ scene, stepAfter, stepBefore, at }: OpenLoss): number {
  const isOwn = scene.history.journal === scene.home.journal && !scene.present.captured.isGone;
  return Date.parse(stepAfter || isOwn ? at : stepBefore.at);
}

/** A loss with only its files at or below some absolute paths. */
export function onlyAt(loss: OpenLoss, places: string[] | undefined): OpenLoss | undefined {
  if (!places) return loss;
  const { root } = loss.scene.present.captured;
  const isAsked = (work: LostWork) =>
    work.kind === "file" &&
    places.some((place) => relativeTo(place, locate(root, work.path)) !== undefined);
  const work = loss.work.filter(isAsked).map((one) => ({ ...one, isTrivial: undefined }));
  if (work.length > 0) return { ...loss, work };
}

/** The work that went with a worktree that is gone, and the checkpoint that has it. */
export async function lostWith(
  context: Context,
  journal: Journal,
): Promise<{ id: string; lost: string } | undefined> {
  using history = await WorktreeHistory.open(context, { worktree: journal.worktree });
  const { value: loss } = await listLosses(await sceneOf(history)).next();
  if (loss && !loss.stepAfter) return { id: loss.stepBefore.id, lost: describeWork(loss.work) };
  if (context.store.isWritable) await noteWentWithoutLoss(journal);
}
