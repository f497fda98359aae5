// Finding the checkpoint that a user means.
import { describeObjects } from "../git/objects.ts";
import { openRepository } from "../git/repository.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import type { Journal } from "../store/journal.ts";
import { tryReadJson } from "../store/read_stored.ts";
import type { Store } from "../store/store.ts";
import { Failure } from "../system/failure.ts";
import { exists } from "../system/files.ts";
import { tildePath } from "../system/home.ts";
import { listSome } from "../system/text.ts";
import { type Checkpoint, checkpointAt, stepBefore, withPrefix } from "./checkpoint.ts";
import { readLoss } from "./losses/close_losses.ts";
import { review, reviewedSteps } from "./review.ts";
import { isOpen } from "./review_state.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";

const ID_LENGTH = 10;

/** The checkpoint that `latest`, or the start of an id, means in a worktree. `ID^` is the one before. */
export async function findCheckpoint(
  context: Pick<Context, "store" | "signal">,
  { id, worktree }: { id: string; worktree: string },
): Promise<Checkpoint> {
  if (id.endsWith("^")) {
    const later = await findCheckpoint(context, { id: id.slice(0, -1), worktree });
    const before = stepBefore(later);
    if (before) return checkpointAt(later.journal, before);
    throw new Failure(`Cannot find a checkpoint before ${later.first.id}: it is the first`, {
      hint: "See them with `specweave list`",
    });
  }
  if (id !== "latest") return await checkpointById(context.store, { id, worktree });
  for (const candidate of [worktree, ...await leftBehind(context, worktree)]) {
    using history = await WorktreeHistory.open(context, { worktree: candidate });
    const latest = await latestStep(history);
    if (latest) return checkpointAt(history.journal!, latest);
  }
  throw noCheckpoints(worktree);
}

/** The refusal for a worktree that has never been saved. */
export function noCheckpoints(worktree: string): Failure {
  return new Failure(`Cannot find a checkpoint of ${tildePath(worktree)}: it has none`, {
    hint: "See those of other folders with `specweave list --all`",
  });
}

/** The step before the newest open loss if nothing has been written since, else the newest save. */
export async function latestStep(history: WorktreeHistory): Promise<Step | undefined> {
  const result = await review(history);
  const record = result.state.losses.findLast(isOpen);
  const loss = record && await readLoss(record.key, { history, result });
  const steps = () => reviewedSteps(history, result);
  const hasWritten = ({ change }: Step) =>
    change && (change.added > 0 || change.files > 0 && change.removed === 0);
  const since = steps().find((step) => step.order <= (loss?.after ?? Infinity) || hasWritten(step));
  const beforeLoss = loss && since?.order! <= loss.after
    ? history.journal!.log.at(loss.before)
    : undefined;
  return beforeLoss ??
    steps().find(({ trigger, late }) => trigger !== "safety" && late !== "targets only");
}

/** Whether a journal's own worktree is gone, and `worktree` is a clone of the same repository. */
export async function isHeirOf(
  context: Pick<Context, "store" | "signal">,
  { journal, worktree }: { journal: Journal; worktree: string },
): Promise<boolean> {
  if (!journal.about?.commonDir || exists(`${journal.worktree}/.git`)) return false;
  const repository = await openRepository(worktree);
  if (!repository) return false;
  const isSavedRemote = ([key, url]: [string, string]) =>
    /^remote\..+\.url$/.test(key) && url === journal.about!.remote;
  if (Object.entries(repository.config).some(isSavedRemote)) return true;
  using history = await WorktreeHistory.open(context, { worktree: journal.worktree });
  const step = history.steps().find(({ head }) => head !== null);
  const saved = (await tryReadJson<Snapshot>(history.transaction, step?.snapshot))?.repositories[0]
    .history;
  return (await describeObjects(repository.git, [...saved?.bases ?? [], ...saved?.tips ?? []]))
    .size > 0;
}

/** For a worktree without a history: the deleted checkouts that it is a clone of, newest first. */
export async function leftBehind(
  context: Pick<Context, "store" | "signal">,
  worktree: string,
): Promise<string[]> {
  if (await context.store.find(worktree)) return [];
  const newest = ({ log }: Journal) => log.tail().at(-1)?.order ?? 0;
  const gone = context.store.journals().filter(({ worktree, about }) =>
    !about?.isLinked && !exists(`${worktree}/.git`)
  ).sort((
    a,
    b,
  ) => newest(b) - newest(a));
  for (const journal of gone.slice(0, 20)) {
    if (await isHeirOf(context, { journal, worktree })) return [journal.worktree];
  }
  return [];
}

async function checkpointById(
  store: Store,
  { id, worktree }: { id: string; worktree: string },
): Promise<Checkpoint> {
  const prefix = id.trim().toLowerCase();
  const own = await store.find(worktree);
  const journals = [own ?? [], store.journals().filter(({ folder }) => folder !== own?.folder)]
    .flat();
  const found = /^[0-9a-z]+$/.test(prefix)
    ? journals.values().flatMap((journal) => withPrefix(journal, prefix))
    : [].values();
  const matches = found.take(prefix.length >= ID_LENGTH ? 1 : 6).toArray();
  if (matches.length === 1) return matches[0]!;
  if (matches.length === 0) {
    throw new Failure(`Cannot find checkpoint ${id}: no id starts with that`, {
      hint: "See the ids with `specweave list --all`",
    });
  }
  throw new Failure(
    `Cannot tell which checkpoint ${id} means: ${listSome(matches.map(({ first }) => first.id))}`,
    {
      hint: "Give more of the id",
    },
  );
}
