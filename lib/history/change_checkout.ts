// The one way in which restore, recover, undo and pickup change a checkout: save, apply, save.
import { withSafetyCopies } from "../capture/safety_copies.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import { applyPlan, isEmpty } from "../restore/apply.ts";
import { changesGit } from "../restore/apply_repository.ts";
import { checkUnchanged, EditedMeanwhile } from "../restore/clear_files.ts";
import type { Plan } from "../restore/plan_types.ts";
import type { Preview } from "../restore/preview.ts";
import { readSnapshot } from "../store/read_stored.ts";
import { allChanges, fileOf, withParts } from "../snapshot/snapshot.ts";
import type { Purpose, Reversal, Step } from "../snapshot/step.ts";
import { lockNamed } from "../store/named_lock.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { canWriteIn, exists, isFolder, isUnwritable } from "../system/files.ts";
import { noteSpentWork } from "../system/garbage.ts";
import { tildePath } from "../system/home.ts";
import { listSome } from "../system/text.ts";
import { compare } from "./compare.ts";
import { planCheckpoint } from "./plan_checkpoint.ts";
import type { Present } from "./present.ts";
import { recordPresent } from "./record_step.ts";
import { saveStep } from "./save_step.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";

/** One change, ready to be made. */
export interface PlannedChange {
  history: WorktreeHistory;
  present: Present;
  plan: Plan;
  purpose: Purpose;
  /** For the safety save, such as `Before restoring 7f3a`. */
  note: string;
}

/** A change failed, and the checkout could not be put back either. */
export class StoppedHalfway extends Failure {}

/** Keeps our other commands from changing a worktree, where there is a store to say so in. */
export async function lockWorktree(
  { store }: Pick<Context, "store">,
  worktree: string,
): Promise<Disposable | undefined> {
  if (store.isWritable) return await lockNamed(worktree);
}

/** Refuses to go on if the user agreed to something else than what would now be done. */
export function checkExpected(expected: unknown, actual: Preview | Preview[]): void {
  const withoutLines = (preview: unknown) =>
    JSON.stringify([preview].flat().map((one) => ({ ...one as Preview, lines: 0 })));
  if (expected === undefined || withoutLines(expected) === withoutLines(actual)) return;
  throw new Failure(
    "Cannot go on: the checkout has changed since the preview. Nothing was changed",
    { hint: "Run the command again" },
  );
}

/** Makes a change, all or nothing, and gives the id of the checkpoint that reverses it; `null` if it is empty. */
export async function changeCheckout(
  context: Context,
  change: PlannedChange,
): Promise<string | null> {
  if (isEmpty(change.plan)) return null;
  const { history, purpose } = change;
  const reversal = reversalOf(change.plan);
  const plan = {
    ...change.plan,
    captured: await withSafetyCopies(change.plan.captured, { paths: reversal.touched }),
  };
  refuseUnsafe(plan);
  const isRecorded = context.store.isWritable;
  const safety =
    await (isRecorded
      ? saveBefore({ ...change, plan }, reversal)
      : stepThatHolds({ ...change, plan }));
  try {
    await applyPlan(plan);
  } catch (cause) {
    const isBack = await rollBack(context, { history, safety, reversal, cause }).then(
      () => true,
      () => false,
    );
    const what = context.signal?.aborted ? "it was interrupted" : messageOf(cause);
    throw new (isBack ? Failure : StoppedHalfway)(
      `Cannot finish the ${purpose.command}: ${what}. ${
        isBack ? "The checkout was put back" : "It stopped halfway"
      }`,
      {
        hint: isBack
          ? "Run the command again once the cause is gone"
          : `Run it again to finish, or go back with \`specweave restore ${safety.id} --yes\``,
        cause,
      },
    );
  }
  if (isRecorded && isFolder(history.worktree)) await saveAfter(history, plan);
  return safety.id;
}

function reversalOf({ steps, privateSteps, appends, repositories, captured }: Plan): Reversal {
  // A file that leaves the index may be ignored afterwards, and the reversal must still know it.
  const untracked = repositories.flatMap(({ prefix, index }) =>
    [...index].filter(([, to]) => to.index.length === 0).map(([path]) => prefix + path)
  );
  const held = new Set(
    allChanges(captured.snapshot).filter(([, change]) => fileOf(change)).map(([path]) => path),
  );
  return {
    touched: [...new Set([...steps.keys(), ...appends.keys(), ...untracked])],
    created: steps.values().filter(({ path, from }) => !from && !held.has(path)).map(({ path }) =>
      path
    ).toArray(),
    private: [...privateSteps.keys()],
    moves: Object.fromEntries(
      repositories.map((
        { prefix, move, action, offDisk },
      ) => [prefix, { ...move, created: action === "create", offDisk }]),
    ),
  };
}

function refuseUnsafe(plan: Plan): void {
  const { captured: { root, snapshot, job }, steps, privateSteps, repositories } = plan;
  const refusal = (cause: string, hint: string) =>
    new Failure(`Cannot change ${tildePath(root)}: ${cause}. Nothing was changed`, { hint });
  for (const { repository } of repositories.filter(changesGit)) {
    const folders = repository ? [repository.gitDir, repository.commonDir] : [];
    const readOnly = folders.find((folder) => !canWriteIn(folder));
    if (readOnly) {
      throw refusal(
        `this needs to write to ${tildePath(readOnly)}, which is read-only`,
        "Ask for permission to write there and to ~/.specweave, or add `-- .` to get only the files",
      );
    }
  }
  const lock = repositories.flatMap(({ repository }) =>
    repository ? `${repository.gitDir}/index.lock` : []
  ).find(exists);
  if (lock) {
    throw refusal(
      "git is at work there",
      `Try again when it has ended; if no git is running, delete ${tildePath(lock)}`,
    );
  }
  const held = new Set(
    allChanges(snapshot).filter(([, change]) => fileOf(change)).map(([path]) => path),
  );
  const unsaved = steps.values().filter(({ path, from }) =>
    from && !from.filtered && !held.has(path)
  ).map(({ path }) => displayPath(path)).toArray();
  if (unsaved.length > 0) {
    throw refusal(
      `${listSome(unsaved)} could not be saved first`,
      "Raise the limits, and try again",
    );
  }
  try {
    for (const edit of [...steps.values(), ...privateSteps.values()]) {
      checkUnchanged(edit, { root, held: job.files.held });
    }
  } catch (error) {
    throw error instanceof EditedMeanwhile
      ? refusal(error.message, "Stop what is working there, and try again")
      : error;
  }
}

async function saveBefore(
  { history, present, plan, purpose, note }: PlannedChange,
  reversal: Reversal,
): Promise<Step> {
  const { store, transaction, worktree } = history;
  history.journal ??= await store.journal(worktree);
  const touched = new Set(reversal.touched);
  const snapshot = withParts(plan.captured.snapshot, (part) => ({
    ...part,
    changes: part.changes.filter(({ path, safetyCopy, staged }) =>
      !safetyCopy || staged || touched.has(part.prefix + path)
    ),
  }));

  const event = {
    trigger: "safety" as const,
    session: "safety",
    at: new Date().toISOString(),
    request: note,
    purpose,
  };
  using _alone = await history.journal.lockSaving(() => false);
  return await recordPresent(history, {
    present: { ...present, captured: { ...plan.captured, snapshot } },
    event: { ...event, reversal: await transaction.addJson(reversal) },
  });
}

/** Where nothing can be saved, the hook's save before this very call has to serve. */
async function stepThatHolds({ history, plan, purpose }: PlannedChange): Promise<Step> {
  const [last] = history.steps();
  const comparison = last && !last.late &&
    await compare([await readSnapshot(history.transaction, last), plan.captured.snapshot], {
      history,
    });
  const edited = comparison &&
    [...comparison.parts.flatMap(({ files }) => files), ...comparison.private];
  const isHeld = edited &&
    !edited.some(({ path }) => plan.steps.has(path) || plan.privateSteps.has(path)) &&
    comparison.parts.every(({ before, after }) => before.head === after.head);
  if (isHeld) return last;
  throw new Failure(
    `Cannot ${purpose.command}: the present state cannot be saved first, since ~/.specweave is read-only or full. Nothing was changed`,
    {
      hint: "Ask for permission to write to ~/.specweave, or make room there",
    },
  );
}

/** The change is made whatever becomes of this save; the next hook would make up for it. */
async function saveAfter(
  { store, worktree }: WorktreeHistory,
  { privateSteps, steps }: Plan,
): Promise<void> {
  noteSpentWork(steps.size);
  try {
    using history = await WorktreeHistory.open({ store }, { worktree, create: true });
    const event = { trigger: "applied" as const, session: "safety", at: new Date().toISOString() };
    await saveStep(history, {
      event,
      edited: [...steps.keys()],
      copied: [...privateSteps.keys()].slice(0, 200),
    });
  } catch (error) {
    if (!(error instanceof Failure) && !isUnwritable(error)) throw error;
  }
}

/** Puts back what was touched, but for a file that somebody else has written. It cannot be interrupted. */
async function rollBack(
  context: Context,
  { history: { worktree }, safety, reversal, cause }: {
    history: WorktreeHistory;
    safety: Step;
    reversal: Reversal;
    cause: unknown;
  },
): Promise<void> {
  const steady = { ...context, signal: undefined };
  using history = await WorktreeHistory.open(steady, { worktree });
  const ours = new Set<GitPath>([...reversal.touched, ...reversal.private ?? []]);
  if (cause instanceof EditedMeanwhile) ours.delete(cause.path);
  const { plan, present } = await planCheckpoint(steady, {
    history,
    step: safety,
    reversal,
    mayReplace: (path) => ours.has(path),
  });
  const back = reversalOf(plan);
  const held = {
    ...plan,
    captured: await withSafetyCopies(plan.captured, { paths: back.touched }),
  };
  const purpose = { command: "restore" as const, id: safety.id };
  if (context.store.isWritable) {
    await saveBefore({
      history,
      present,
      plan: held,
      purpose,
      note: `Before going back to ${safety.id}`,
    }, back);
  }
  await applyPlan(held);
  if (context.store.isWritable && isFolder(worktree)) await saveAfter(history, held);
}
