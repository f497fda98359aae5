/**
 * Exact checkpoints of uncommitted work, and handoffs through git, for other Deno programs.
 *
 * These are the functions behind the commands of the same names. They share the program's store in
 * `~/.specweave`, run with the caller's permissions, never print, and throw a {@linkcode Failure}
 * for whatever they refuse.
 *
 * ```ts ignore
 * import { restoreCheckpoint, saveCheckpoint } from "./mod.ts";
 *
 * const { id } = await saveCheckpoint({ directory: ".", note: "before the codemod" });
 * // ... the codemod goes wrong ...
 * const { undoId } = await restoreCheckpoint({ directory: ".", id });
 * ```
 *
 * @module
 */

export { listCheckpoints } from "./lib/history/history.ts";
export { pruneCheckpoints, type PruneOptions, type PruneResult } from "./lib/history/prune.ts";
export type { Receipt, Trigger } from "./lib/history/receipt.ts";
export { saveCheckpoint, type SaveOptions } from "./lib/history/save.ts";
export {
  fdCheckpoint,
  type FdCheckpointOptions,
  type FdCheckpointResult,
} from "./lib/frameworks/flowdeck/checkpoint.ts";
export { findWorktree } from "./lib/git/find_worktree.ts";
export type { HeadPreview, Preview } from "./lib/restore/preview.ts";
export {
  restoreCheckpoint,
  type RestoreOptions,
  type RestoreResult,
} from "./lib/restore/restore.ts";
export { Failure } from "./lib/system/failure.ts";
export { handoff, type HandoffOptions, type HandoffResult } from "./lib/transfer/handoff.ts";
export { pickup, type PickupOptions, type PickupResult } from "./lib/transfer/pickup.ts";
