import { emptyCapture } from "../capture/capture.ts";
import { displayPath, type GitPath, within } from "../git/git_path.ts";
import { planRestore } from "../restore/plan.ts";
import { withTheirLogs } from "../restore/plan_private_files.ts";
import type { Plan, PlanOptions } from "../restore/plan_types.ts";
import { asDamage } from "../restore/verify.ts";
import { allChanges, locate, privateFiles, type Snapshot } from "../snapshot/snapshot.ts";
import type { Reversal, Step } from "../snapshot/step.ts";
import { Damaged, readSnapshot } from "../store/read_stored.ts";
import { repairPools } from "../store/repair.ts";
import { Failure } from "../system/failure.ts";
import { canWriteIn, exists } from "../system/files.ts";
import { isAbsolutePath } from "../system/home.ts";
import { capturePresent, type Present } from "./present.ts";
import type { Context, WorktreeHistory } from "./worktree_history.ts";

/** Which checkpoint to go back to, and how much of it. */
export interface CheckpointPlanning
  extends Pick<PlanOptions, "reversal" | "all" | "paths" | "mayReplace" | "lenders"> {
  history: WorktreeHistory;
  step: Step;
  /** A folder to build it in, which counts as empty. */
  into?: string | undefined;
}

/** Plans the restore of a checkpoint. */
export async function planCheckpoint(
  context: Context,
  options: CheckpointPlanning,
): Promise<{ plan: Plan; present: Present }> {
  const { history, step, reversal, paths, into } = options;
  const { transaction, limits } = history;
  const target = await readSnapshot(transaction, step);
  const edited = [...allChanges(target).map(([path]) => path), ...reversal?.touched ?? []];
  const present = into
    ? { captured: emptyCapture(into, { transaction, limits }), readAt: 0, released: [] }
    : await capturePresent(history, { runFilters: true, automatic: target.partial, edited });
  const { captured } = present;
  const plan = await withRepair({ history, id: step.id }, () =>
    planRestore(target, {
      ...options,
      captured,
      id: step.id,
      growing: context.extensions.growing,
      privateFiles: privateFilesToRestore(target, {
        root: captured.root,
        reversal,
        paths,
        isElsewhere: into !== undefined,
      }),
      filesOnly: paths && !canChangeGit(present),
    }));
  const known = [
    ...plan.steps.keys(),
    ...edited,
    ...[...target.skipped, ...target.private].map(({ path }) => path),
  ];
  const unknown = paths?.find((path) =>
    !exists(locate(captured.root, path)) && !known.some(within([path]))
  );
  if (unknown === undefined || (unknown === "" && into)) return { plan, present };
  const cause = isAbsolutePath(unknown)
    ? "it is outside the worktree"
    : `checkpoint ${step.id} has no such file`;
  throw new Failure(`Cannot restore ${displayPath(unknown)}: ${cause}`, {
    hint: `See what it holds with \`specweave show ${step.id}\``,
  });
}

/** Whether the worktree's `.git` can be written, as it cannot in some tools' sandboxes. */
export function canChangeGit({ captured }: Present): boolean {
  const repository = captured.repositories.get("");
  return !repository || canWriteIn(repository.gitDir);
}

/** Plans once more if it found damage that could be repaired. Either way the next save stores all again. */
export async function withRepair<T>(
  { history, id }: { history: WorktreeHistory; id: string },
  plan: () => Promise<T>,
): Promise<T> {
  try {
    return await asDamage(id, plan);
  } catch (error) {
    if (!(error instanceof Damaged) || !await repairPools(history.transaction)) throw error;
    return await asDamage(id, plan);
  }
}

/** The ignored files that are missing, and whatever private file is named or is being reversed. */
function privateFilesToRestore(
  target: Snapshot,
  { root, reversal, paths, isElsewhere }: {
    root: string;
    reversal: Reversal | undefined;
    paths: GitPath[] | undefined;
    isElsewhere: boolean;
  },
) {
  const saved = privateFiles(target);
  const [isAsked, isNamed] = [within(paths ?? [""]), (path: GitPath) => paths?.includes(path)];
  const wanted = saved.keys().filter((path) => {
    if (isAbsolutePath(path)) {
      return !isElsewhere && within(paths?.filter(isAbsolutePath) ?? [])(path);
    }
    return isNamed(path) || (isAsked(path) && !exists(locate(root, path)));
  });
  const reversed = reversal?.private?.filter(isAsked).map((path) =>
    [path, saved.get(path)] as const
  );
  return new Map(reversed ?? withTheirLogs(wanted, saved));
}
