import { worktreeOf } from "../git/find_worktree.ts";
import { applyPlan } from "../restore/apply.ts";
import { type Preview, previewOf } from "../restore/preview.ts";
import type { Reversal } from "../snapshot/step.ts";
import { tryReadJson } from "../store/read_stored.ts";
import { Failure } from "../system/failure.ts";
import { canonical, exists, isFolder, listNames, remove } from "../system/files.ts";
import { tildePath, upwardsFrom } from "../system/home.ts";
import { changeCheckout, checkExpected, lockWorktree } from "./change_checkout.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { findCheckpoint, isHeirOf } from "./find_checkpoint.ts";
import { otherSessions } from "./other_sessions.ts";
import { planCheckpoint } from "./plan_checkpoint.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import { typedPaths } from "./typed_paths.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";

/** What restore, recover and undo all take. */
export interface ChangeOptions {
  /** Only these files and folders, relative to the directory. */
  paths?: string[] | undefined;
  /** Only work out what would change. */
  dryRun?: boolean | undefined;
  /** Refuse unless this, from a dry run, is still what would change. */
  expected?: Preview | Preview[] | undefined;
}

/** What to restore. */
export interface RestoreOptions extends ChangeOptions {
  /** A unique prefix of an id, or `latest`, which is the default. */
  id?: string | undefined;
  /** Where HEAD is not the saved commit, restore every file and not only the changed ones. */
  all?: boolean | undefined;
  /** Build the saved state in this new folder and touch nothing else. */
  to?: string | undefined;
}

/** What a restore changed, or would. */
export interface RestoreResult {
  /** The checkpoint that was restored. */
  checkpoint: Receipt;
  /** Where to. */
  worktree: string;
  /** What that changed. */
  changes: Preview;
  /** The checkpoint that reverses it; `null` after a dry run, with `to`, or if nothing differed. */
  undoId: string | null;
  /** The newest save of each other session that has been at work here lately. */
  otherSessions: Receipt[];
}

/** Verifies a checkpoint, saves the present state, and restores. A refusal changes nothing. */
export async function restoreCheckpoint(
  context: Context,
  options: RestoreOptions,
): Promise<RestoreResult> {
  const { id = "latest", to, all, dryRun } = options;
  const here = worktreeOf(context.directory);
  const checkpoint = await findCheckpoint(context, { id, worktree: here });
  const { journal, first: step } = checkpoint;
  const paths = options.paths?.length
    ? typedPaths(options.paths, { root: here, directory: context.directory })
    : undefined;
  const wanted = { step, all, paths, lenders: [journal.worktree, here] };
  const result = { checkpoint: receiptOf(checkpoint), undoId: null, otherSessions: [] };
  if (to !== undefined) {
    const folder = (await import("node:path")).resolve(context.directory, to);
    return {
      ...result,
      worktree: folder,
      changes: await buildIn(folder, { context, checkpoint, wanted, dryRun }),
    };
  }
  const worktree = await worktreeFor(context, { checkpoint, here });
  using _alone = await lockWorktree(context, worktree);
  using history = await WorktreeHistory.open(context, { worktree });
  history.alsoRead(journal);
  const reversal = await tryReadJson<Reversal>(history.transaction, step.reversal);
  const { plan, present } = await planCheckpoint(context, { ...wanted, history, reversal });
  const shown = {
    ...result,
    worktree,
    changes: previewOf(plan),
    otherSessions: otherSessions(history, { except: step.session }),
  };
  if (dryRun) return shown;
  checkExpected(options.expected, shown.changes);
  const purpose = { command: "restore" as const, id: step.id };
  return {
    ...shown,
    undoId: await changeCheckout(context, {
      history,
      present,
      plan,
      purpose,
      note: `Before restoring ${step.id}`,
    }),
  };
}

async function worktreeFor(
  context: Context,
  { checkpoint: { journal, first }, here }: { checkpoint: Checkpoint; here: string },
): Promise<string> {
  // These can change another worktree from here, and their reversal has to work from here too.
  const command = first.purpose?.command;
  const isReversal = (command === "recover" || command === "undo") && isFolder(journal.worktree);
  if (journal.worktree === here || isReversal) return journal.worktree;
  if (await isHeirOf(context, { journal, worktree: here })) return here;
  const place = exists(journal.worktree)
    ? `in ${tildePath(journal.worktree)}`
    : "in a clone of its repository";
  throw new Failure(`Cannot restore checkpoint ${first.id}: it was saved in another worktree`, {
    hint: `Run the command ${place}, or add --to DIR`,
  });
}

async function buildIn(
  folder: string,
  { context, checkpoint, wanted, dryRun }: {
    context: Context;
    checkpoint: Checkpoint;
    wanted: Omit<Parameters<typeof planCheckpoint>[1], "history">;
    dryRun: boolean | undefined;
  },
): Promise<Preview> {
  if (exists(folder) && (!isFolder(folder) || listNames(folder).length > 0)) {
    throw new Failure(`Cannot restore into ${tildePath(folder)}: it is not an empty folder`, {
      hint: "Give --to the name of a new folder",
    });
  }
  const lastResort = upwardsFrom(folder).drop(1).find(exists);
  using history = await WorktreeHistory.open(context, {
    worktree: checkpoint.journal.worktree,
    lastResort,
  });
  // Planned against an empty stand-in, so that a refusal or a dry run makes no folder.
  const into = history.transaction.temporaryPath();
  Deno.mkdirSync(into);
  const lenders = [
    ...wanted.lenders!,
    checkpoint.journal.about?.commonDir?.replace(/[\\/]\.git$/, "") ?? [],
  ].flat();
  const { plan } = await planCheckpoint(context, { ...wanted, history, into, lenders });
  if (dryRun) return previewOf(plan);
  const existed = exists(folder);
  Deno.mkdirSync(folder, { recursive: true });
  try {
    await applyPlan(plan, canonical(folder));
  } catch (error) {
    for (const path of existed ? listNames(folder).map((name) => `${folder}/${name}`) : [folder]) {
      remove(path);
    }
    throw error;
  }
  return previewOf(plan);
}
