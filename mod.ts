/**
 * Exact checkpoints of uncommitted work, and handoffs through git, for other Deno programs.
 *
 * These are the functions behind the commands of the same names. They share the program's store in
 * `~/.specweave`, run with the caller's permissions, never print, and throw a {@linkcode Failure}
 * for whatever they refuse.
 *
 * ```ts ignore
 * import { recover, saveCheckpoint } from "./mod.ts";
 *
 * await saveCheckpoint({ directory: ".", note: "before the codemod" });
 * // ... the codemod deletes too much ...
 * const { recoveries } = await recover({ directory: "." });
 * ```
 *
 * @module
 */
import { openContext } from "./lib/frameworks/open_context.ts";
import { openTransferContext } from "./lib/frameworks/open_transfer_context.ts";
import { findWorktree } from "./lib/git/find_worktree.ts";
import * as diffing from "./lib/history/diff.ts";
import * as listing from "./lib/history/list_worktrees.ts";
import * as pruning from "./lib/history/prune_command.ts";
import { publishSave } from "./lib/history/publish_step.ts";
import type { Receipt } from "./lib/history/receipt.ts";
import * as recovering from "./lib/history/recover.ts";
import { redactNote } from "./lib/history/redact_note.ts";
import * as restoring from "./lib/history/restore.ts";
import { saveNow } from "./lib/history/save.ts";
import * as showing from "./lib/history/show.ts";
import * as undoing from "./lib/history/undo.ts";
import type { WrittenReceipt } from "./lib/history/write_receipt.ts";
import { Store } from "./lib/store/store.ts";
import { concat } from "./lib/system/bytes.ts";
import { Failure } from "./lib/system/failure.ts";
import type { Route } from "./lib/transfer/choose_remote.ts";
import * as clearing from "./lib/transfer/clear_handoffs.ts";
import * as continuing from "./lib/transfer/continue_in.ts";
import * as handing from "./lib/transfer/handoff.ts";
import type { HandoffOptions, HandoffResult } from "./lib/transfer/handoff_types.ts";
import * as waiting from "./lib/transfer/list_handoffs.ts";
import * as picking from "./lib/transfer/pickup.ts";
import type { HandoffSummary, PickupOptions, PickupResult } from "./lib/transfer/pickup_types.ts";

export {
  fdCheckpoint,
  type FdCheckpointOptions,
  type FdCheckpointResult,
} from "./lib/frameworks/flowdeck/checkpoint.ts";
export type { DiffEntry, DiffOptions } from "./lib/history/diff.ts";
export type { HistoryEntry, HistoryStep, ListFilter } from "./lib/history/list.ts";
export type { Listing, ListOptions } from "./lib/history/list_worktrees.ts";
export type { Beside } from "./lib/history/plan_recovery.ts";
export type { PruneOptions, PruneResult } from "./lib/history/prune_command.ts";
export type {
  LossSummary,
  RecoverOptions,
  RecoverResult,
  Recovery,
} from "./lib/history/recover.ts";
export type { ChangeOptions, RestoreOptions, RestoreResult } from "./lib/history/restore.ts";
export type { Shown } from "./lib/history/show.ts";
export type { UndoOptions, UndoResult } from "./lib/history/undo.ts";
export type { HeadPreview, Preview } from "./lib/restore/preview.ts";
export type { Skip } from "./lib/snapshot/snapshot.ts";
export type { Moment, Trigger } from "./lib/snapshot/step.ts";
export type { FailureOptions } from "./lib/system/failure.ts";
export type { HandoffNotes } from "./lib/document/handoff_document.ts";
export type { Route } from "./lib/transfer/choose_remote.ts";
export type { ClearOptions } from "./lib/transfer/clear_handoffs.ts";
export type { ContinueOptions, Switched } from "./lib/transfer/continue_in.ts";
export type { Claim, ReceivedPlan } from "./lib/transfer/frameworks.ts";
export type { HandoffOptions, HandoffResult, Pushed } from "./lib/transfer/handoff_types.ts";
export type {
  HandoffState,
  HandoffSummary,
  PickupOptions,
  PickupResult,
} from "./lib/transfer/pickup_types.ts";
export { Failure, findWorktree, type Receipt, type WrittenReceipt };

/** What nearly every function here takes. */
export interface Place {
  /** Any folder of the worktree. Relative paths start there. */
  directory: string;
  /** Ends the work. A change that has begun is rolled back. */
  signal?: AbortSignal | undefined;
}

/** Options of {@linkcode saveCheckpoint}. */
export interface SaveOptions extends Place {
  /** Shown in the list and the document. */
  note?: string | undefined;
}

/** Saves a worktree now. The same state as at the last save keeps that checkpoint's id. */
export async function saveCheckpoint(options: SaveOptions): Promise<WrittenReceipt> {
  const context = await openContext(options);
  return await publishSave(context, await saveNow(context, await redactNote(options.note)));
}

/** The checkpoints of the worktree that a folder is in, or of all worktrees, newest first. */
export function listCheckpoints(directory?: string): Receipt[] {
  const store = Store.open();
  if (store.needsMigration) {
    throw new Failure("Cannot list the checkpoints: the store is in an older format", {
      hint: "Call any other function here once, such as `listHistory`, which converts it",
    });
  }
  const worktree = directory === undefined ? undefined : findWorktree(directory) ?? directory;
  return listing.receiptsIn(
    store.journals().filter((journal) =>
      !worktree || journal.worktree === worktree || journal.hasMovedTo(worktree)
    ),
  );
}

/** The history by turns: this worktree's, then the losses of those around it; or with `all`, every one's. */
export async function listHistory(
  options: Place & listing.ListOptions,
): Promise<listing.Listing[]> {
  return await listing.listHistory(await openContext(options), options);
}

/** A checkpoint's document, or without an id that of the latest session that did any work. */
export async function showCheckpoint(
  options: Place & { id?: string | undefined },
): Promise<showing.Shown> {
  return await showing.showCheckpoint(await openContext(options), options.id);
}

/** A file's bytes as they were in a checkpoint. */
export async function readSavedFile(
  options: Place & { id: string; path: string },
): Promise<Uint8Array> {
  return concat(await Array.fromAsync(showing.readFile(await openContext(options), options)));
}

/** Compares a checkpoint's files with another's, or with the checkout. */
export async function diffCheckpoint(
  options: Place & diffing.DiffOptions,
): Promise<diffing.DiffEntry[]> {
  return await diffing.diffCheckpoint(await openContext(options), options);
}

/** Brings lost work back, and keeps all that was written since. It finds nothing to do rather than fail. */
export async function recover(
  options: Place & recovering.RecoverOptions,
): Promise<recovering.RecoverResult> {
  return await recovering.recover(await openContext(options), options);
}

/** Takes back a turn or a step, and keeps all later edits. */
export async function undo(options: Place & undoing.UndoOptions): Promise<undoing.UndoResult> {
  return await undoing.undo(await openContext(options), options);
}

/** Verifies a checkpoint, saves the present state, and restores. A refusal changes nothing. */
export async function restoreCheckpoint(
  options: Place & restoring.RestoreOptions,
): Promise<restoring.RestoreResult> {
  return await restoring.restoreCheckpoint(await openContext(options), options);
}

/** Drops what is named, content included, and applies the limits. Nothing else here drops anything. */
export async function pruneCheckpoints(
  options: Partial<Place> & pruning.PruneOptions = {},
): Promise<pruning.PruneResult> {
  return await pruning.prune(await openContext({ directory: ".", ...options }), options);
}

/** Saves a checkpoint, pushes the work, and only then releases the caller's claims. */
export async function handoff(
  options: Place & HandoffOptions,
): Promise<HandoffResult> {
  return await handing.handoff(await openTransferContext(options), options);
}

/** Fetches a handoff and applies it to a clean checkout. A refusal changes nothing. */
export async function pickup(
  options: Place & PickupOptions,
): Promise<PickupResult> {
  return await picking.pickup(await openTransferContext(options), options);
}

/** The remote's handoffs, newest first, each with what it is to this checkout. */
export async function listHandoffs(options: Place & Route): Promise<HandoffSummary[]> {
  return await waiting.listHandoffs(await openTransferContext(options), options);
}

/** Deletes this worktree's handoff branches from the remote, with a lease, and gives their names. */
export async function clearHandoffs(options: Place & clearing.ClearOptions): Promise<string[]> {
  return await clearing.clearHandoffs(await openContext(options), options);
}

/** The first prompt for another tool: the document of the latest session that did any work. */
export async function continuePrompt(options: Place): Promise<string> {
  return await continuing.continuePrompt(await openTransferContext(options));
}

/** Saves, passes task claims on, runs a tool on this terminal with that prompt, and gives its exit code. */
export async function continueIn(options: Place & continuing.ContinueOptions): Promise<number> {
  return await continuing.continueIn(await openTransferContext(options), options);
}
