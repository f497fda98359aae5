import { resolve } from "node:path";
import { listCheckpoints } from "../history/history.ts";
import { readManifest } from "../history/manifest.ts";

import type { Receipt } from "../history/receipt.ts";
import { isHeirOf, resolveCheckpoint } from "../history/resolve.ts";
import { worktreeOf } from "../git/find_worktree.ts";
import { displayPath, type GitPath, outsideAll, pathsIn } from "../git/git_path.ts";
import { emptyCapture } from "../capture/capture.ts";
import { allChanges, type Snapshot } from "../snapshot/snapshot.ts";
import { Workbench } from "../store/workbench.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { canonical, exists, isFolder, listNames, remove } from "../system/files.ts";
import { tildePath } from "../system/home.ts";
import { lockNamed } from "../store/named_lock.ts";
import { applyPlan } from "./apply.ts";
import { captureFor, saveBefore } from "./carry_out.ts";
import { type Plan, planRestore } from "./plan.ts";
import { type Preview, previewOf } from "./preview.ts";
import { verifyContent } from "./verify.ts";

/** Options of {@linkcode restoreCheckpoint}. */
export interface RestoreOptions {
  /** Any folder of the worktree to restore. */
  directory: string;
  /** A unique prefix of an id, or `latest`, which is the default. */
  id?: string | undefined;
  /** Where HEAD is not the saved commit, restore every file and not only the changed ones. */
  all?: boolean | undefined;
  /** Only these files and folders, relative to `directory`. */
  paths?: string[] | undefined;
  /** Build the saved state in this new folder and touch nothing else. */
  to?: string | undefined;
  /** Only work out what would change. */
  dryRun?: boolean | undefined;
  /** Refuse unless this, from a dry run, is still what would change. */
  expected?: Preview | undefined;
}

/** What a restore changed, or would. */
export interface RestoreResult {
  checkpoint: Receipt;
  worktree: string;
  changes: Preview;
  /** The checkpoint that undoes it; `null` after a dry run or with `to`. */
  undoId: string | null;
  /** The newest save of each other session that has been at work here lately. */
  otherSessions: Receipt[];
}

const LATELY = 15 * 60_000;

/** Verifies a checkpoint, saves the present state, and restores. A refusal changes nothing. */
export async function restoreCheckpoint(options: RestoreOptions): Promise<RestoreResult> {
  const { directory, id = "latest", to } = options;
  const here = worktreeOf(directory);
  const checkpoint = await resolveCheckpoint(id, { worktree: here });
  if (to !== undefined) {
    return await restoreInto(resolve(directory, to), { checkpoint, here, options });
  }
  if (checkpoint.cwd !== here && !await isHeirOf(checkpoint, here)) {
    const place = exists(checkpoint.cwd)
      ? `in ${tildePath(checkpoint.cwd)}`
      : "in a clone of its repository";
    throw new Failure(
      `Cannot restore checkpoint ${checkpoint.id}: it was saved in another worktree`,
      {
        hint: `Run the command ${place}, or add --to DIR`,
      },
    );
  }
  const result = { checkpoint, worktree: here, otherSessions: otherSessions(checkpoint, here) };
  const outcome = await restoreInPlace(checkpoint, { root: here, options });

  return { ...result, ...outcome };
}

async function restoreInPlace(
  checkpoint: Receipt,
  { root, options }: { root: string; options: RestoreOptions },
) {
  using _alone = await lockNamed(root);
  using bench = await Workbench.open();
  const { plan, target } = await prepare(checkpoint, { root, here: root, bench, options });
  const changes = previewOf(plan);
  if (options.dryRun) return { changes, undoId: null };
  if (options.expected && JSON.stringify(options.expected) !== JSON.stringify(changes)) {
    throw new Failure(
      `Cannot restore checkpoint ${checkpoint.id}: the checkout has changed since it was shown`,
      {
        hint: "Run the command again",
      },
    );
  }
  const { id: undoId } = await saveBefore(plan, {
    target,
    bench,
    note: `Before restoring ${checkpoint.id}`,
  });

  try {
    await applyPlan(plan, bench);
  } catch (cause) {
    throw new Failure(
      `The restore of checkpoint ${checkpoint.id} stopped halfway: ${messageOf(cause)}`,
      {
        hint: `Run it again to finish, or undo it with \`specweave checkpoint restore ${undoId}\``,
        cause,
      },
    );
  }
  return { changes, undoId };
}

/** Returns to a safety save at once, for a caller that holds the worktree's lock. */
export async function rollBack(safety: Receipt, bench: Workbench): Promise<void> {
  const root = safety.cwd;
  const { plan } = await prepare(safety, { root, here: root, bench, options: { directory: root } });
  await applyPlan(plan, bench);
}

async function restoreInto(
  folder: string,
  { checkpoint, here, options }: { checkpoint: Receipt; here: string; options: RestoreOptions },
): Promise<RestoreResult> {
  if (exists(folder) && (!isFolder(folder) || listNames(folder).length > 0)) {
    throw new Failure(`Cannot restore into ${tildePath(folder)}: it is not an empty folder`, {
      hint: "Give --to the name of a new folder",
    });
  }
  using bench = await Workbench.open();
  // Planned against an empty stand-in, so that a refusal or a dry run makes no folder.
  const root = bench.temporaryPath();
  Deno.mkdirSync(root);
  const { plan } = await prepare(checkpoint, { root, here, bench, options });
  if (!options.dryRun) {
    const existed = exists(folder);
    Deno.mkdirSync(folder, { recursive: true });
    try {
      await applyPlan({ ...plan, root: canonical(folder) }, bench);
    } catch (error) {
      for (
        const path of existed ? listNames(folder).map((name) => `${folder}/${name}`) : [folder]
      ) remove(path);
      throw error;
    }
  }
  return {
    checkpoint,
    worktree: folder,
    changes: previewOf(plan),
    undoId: null,
    otherSessions: [],
  };
}

async function prepare(
  checkpoint: Receipt,
  { root, here, bench, options }: {
    root: string;
    here: string;
    bench: Workbench;
    options: RestoreOptions;
  },
): Promise<{ plan: Plan; target: Snapshot }> {
  const { id, cwd } = checkpoint;
  const { snapshot: target, ...manifest } = await readManifest(checkpoint);
  const isElsewhere = root !== here;
  const undo = isElsewhere ? undefined : manifest.undo;
  const paths = selectPaths(here, options);
  await verifyContent(paths ? narrowed(target, paths) : target.repositories, { id, bench });
  const captured = isElsewhere
    ? emptyCapture(root)
    : await captureFor(target, { root, bench, more: undo?.touched });
  const lenders = [cwd, here];
  const plan = await planRestore(target, {
    captured,
    bench,
    id,
    undo,
    paths,
    all: options.all,
    lenders,
  });
  const known = [
    ...plan.steps.keys(),
    ...allChanges(target).map(([path]) => path),
    ...target.skipped.map(({ path }) => path),
  ];
  for (const path of paths ?? []) {
    if (exists(`${root}/${displayPath(path)}`) || !known.every(outsideAll([path]))) continue;
    throw new Failure(`Cannot restore ${displayPath(path)}: checkpoint ${id} has no such file`, {
      hint: `See what it holds with \`specweave checkpoint show ${id}\``,
    });
  }
  return { plan, target };
}

function selectPaths(
  root: string,
  { directory, paths = [] }: RestoreOptions,
): GitPath[] | undefined {
  if (paths.length === 0) return;
  return paths.map((path) => {
    const absolute = resolve(canonical(directory), path);
    const [relative] = absolute === root ? [""] : pathsIn(root, [absolute]);
    if (relative !== undefined) return relative;
    throw new Failure(`Cannot restore ${path}: it is outside the worktree`, {
      hint: `Name a path in ${tildePath(root)}`,
    });
  });
}

/** Only what the paths need, so that the whole files of a damaged checkpoint can still be had. */
function narrowed({ repositories }: Snapshot, paths: GitPath[]) {
  const isUnasked = outsideAll(paths);
  return repositories.map((part) => ({
    ...part,
    history: undefined,
    changes: part.changes.filter(({ path }) => !isUnasked(part.prefix + path)),
  }));
}

function otherSessions({ sessionId }: Receipt, worktree: string): Receipt[] {
  const recent = listCheckpoints(worktree).filter((other) =>
    other.sessionId !== sessionId && !["manual", "safety", "handoff"].includes(other.trigger) &&
    Date.now() - Date.parse(other.savedAt) < LATELY
  );
  return Array.from(
    Map.groupBy(recent, (other) => other.sessionId).values(),
    ([newest]) => newest!,
  );
}
