// Turns losses into a target state. It adds to the present, and replaces only what a loss left.
import { withSafetyCopies } from "../capture/safety_copies.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import type { Repository } from "../git/repository.ts";
import { MissingBase, planRestore } from "../restore/plan.ts";
import type { Plan } from "../restore/plan_types.ts";
import { movesOf, noWishes, withWishes } from "../restore/target.ts";
import type { LostFile } from "../snapshot/loss.ts";
import {
  partAt,
  partHolding,
  type RepositorySnapshot,
  type Snapshot,
  withParts,
} from "../snapshot/snapshot.ts";
import { readSnapshot } from "../store/read_stored.ts";
import { isAbsolutePath } from "../system/home.ts";
import type { OpenLoss, Scene } from "./losses/open_losses.ts";
import { canChangeGit, withRepair } from "./plan_checkpoint.ts";
import { type Recovering, wishBeside, wishForFiles } from "./recover_files.ts";
import { hideIgnored } from "./recover_ignored.ts";
import { moveForLinked, wishForRefs } from "./recover_refs.ts";
import { stagedOnlyIn, wishForStaged } from "./recover_staged.ts";
import type { Context } from "./worktree_history.ts";

/** A lost version that could not have its own place. */
export interface Beside {
  /** The file. */
  path: string;
  /** Where that version was put. */
  copy: string;
  /** Why. */
  reason: "changed since" | "no longer ignored";
}

interface Planning {
  scene: Scene;
  /** Newest first. */
  losses: OpenLoss[];
  /** The worktree that the command runs in. */
  here: Scene;
  /** The plans for other worktrees that will be applied first. */
  comingBack: Plan[];
}

/** Plans the recovery of one worktree's losses. */
export async function planRecovery(
  context: Context,
  planning: Planning,
): Promise<{ plan: Plan; beside: Beside[] }> {
  const { scene: { history }, losses } = planning;
  const attempt = (remake: boolean) =>
    withRepair(
      { history, id: losses[0]!.stepBefore.id },
      () => planWith(context, { ...planning, remake }),
    );
  try {
    return await attempt(true);
  } catch (error) {
    if (!(error instanceof MissingBase)) throw error;
    // The files need no commit, and must not wait for one.
    const planned = await attempt(false);
    const fetch = "run `git init`, add the remote, run `git fetch`, and recover again";
    planned.plan.blocked.push({
      path: ".git",
      reason: `its commits build on some that only the remote has; ${fetch}`,
    });
    return planned;
  }
}

async function planWith(
  context: Context,
  { scene, losses, here, comingBack, remake }: Planning & { remake: boolean },
) {
  const { history, present } = scene;
  const read = (loss: OpenLoss) => readSnapshot(history.transaction, loss.stepBefore);
  const state: Recovering = {
    history,
    captured: present.captured,
    wishes: noWishes(),
    privateFiles: new Map(),
    beside: [],
    besidePlaces: new Set(),
    left: [],
  };
  const remade = new Map<GitPath, RepositorySnapshot>();
  const files: (LostFile & { from: Snapshot })[] = [];
  const stagedOnly: (LostFile & { loss: OpenLoss })[] = [];
  const wereIgnored = new Set<GitPath>();
  for (const loss of losses) {
    const before = await read(loss);
    const isStagedOnly = stagedOnlyIn(before);
    for (const work of loss.work) {
      if (work.kind === "file" && isStagedOnly(work)) stagedOnly.push({ ...work, loss });
      else if (work.kind === "file") files.push({ ...work, from: before });
      if (work.kind === "file" && wasIgnored(work, { before, loss })) wereIgnored.add(work.path);
      const isGone = work.kind === "repository" &&
        !partAt(present.captured.snapshot, work.prefix)?.git;
      if (isGone && remake) remade.getOrInsert(work.prefix, partAt(before, work.prefix)!);
    }
  }
  const committed = await wishForRefs(losses.toReversed(), state);
  const { open = [], hidden = [] } = Object.groupBy(
    [...files, ...stagedOnly, ...committed],
    ({ isPrivate }) => isPrivate ? "hidden" : "open",
  );
  const pathsOf = (some: { path: GitPath }[]) => some.map(({ path }) => path);
  state.captured = await withSafetyCopies(state.captured, {
    paths: pathsOf(open),
    privatePaths: pathsOf(hidden),
    saved: files[0]?.from,
  });
  await wishForFiles({ committed, files }, state);
  for (const loss of canChangeGit(present) ? losses : []) {
    const paths = pathsOf(stagedOnly.filter((file) => file.loss === loss));
    await wishForStaged(loss, { state, stagedOnly: new Set(paths) });
  }
  for (const file of stagedOnly) {
    const isStaged = state.wishes.staged.get(file.path)?.staged?.[0]?.oid === file.lost.oid;
    if (!isStaged) wishBeside(file, { taken: file.path, state });
  }

  const { wishes } = state;
  const linkTo = history.journal?.about?.isLinked && remade.has("")
    ? here.present.captured.repositories.get("")
    : undefined;
  if (linkTo) {
    wishes.moves.set("", await moveForLinked(remade.get("")!, { repository: linkTo, comingBack }));
    remade.set("", { ...remade.get("")!, others: undefined });
  }
  const planned = () =>
    planWishes(context, { state, remade, linkTo, id: losses[0]!.stepBefore.id });
  let plan = await planned();
  // Only a plan tells which rules git will have.
  if (await hideIgnored(plan, { state, wereIgnored })) plan = await planned();
  plan.blocked.push(...state.left);
  plan.spared = [];
  return {
    plan,
    beside: state.beside.map(([path, copy, reason]) => ({
      path: displayPath(path),
      copy: displayPath(copy),
      reason: reason ?? "changed since" as const,
    })),
  };
}

async function planWishes(
  context: Context,
  { state: { history, captured, wishes, privateFiles }, remade, linkTo, id }: {
    state: Recovering;
    remade: Map<GitPath, RepositorySnapshot>;
    linkTo: Repository | undefined;
    id: string;
  },
): Promise<Plan> {
  const wished = await withWishes(withRemade(captured.snapshot, remade), {
    wishes,
    readerFor: (part) => history.reader(part),
  });
  const target = withParts(
    wished,
    (part) => ({ ...part, others: remade.get(part.prefix)?.others }),
  );
  return await planRestore(target, {
    captured,
    id,
    growing: context.extensions.growing,
    moves: movesOf(
      wishes,
      captured.snapshot.repositories.filter(({ prefix }) => !remade.has(prefix)),
    ),
    mayReplace: (path) => wishes.files.has(path),
    privateFiles,
    lenders: [history.journal!.worktree, ...linkTo ? [linkTo.root] : []],
    linkTo,
  });
}

/** A save that did not ask git about every file holds its targets as private ones, ignored or not. */
function wasIgnored(
  { path, isPrivate }: LostFile,
  { before, loss }: { before: Snapshot; loss: OpenLoss },
): boolean {
  return isPrivate && !isAbsolutePath(path) && !before.partial && !loss.stepBefore.late &&
    partHolding(before, path).git;
}

/** The present, with repositories that are gone as they were saved. */
function withRemade(present: Snapshot, remade: Map<GitPath, RepositorySnapshot>): Snapshot {
  const parts = new Map(present.repositories.map((part) => [part.prefix, part]));
  for (const [prefix, part] of remade) parts.set(prefix, part);
  const [top, ...nested] = [...parts.values()].sort((a, b) => a.prefix < b.prefix ? -1 : 1);
  return { ...present, repositories: [top!, ...nested] };
}
