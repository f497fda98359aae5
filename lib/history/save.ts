import { worktreeOf } from "../git/find_worktree.ts";
import { redact } from "../secrets/redact.ts";
import { capture } from "../capture/capture.ts";
import { readLimits } from "../store/limits.ts";
import { Workbench } from "../store/workbench.ts";
import { identify } from "../store/identity.ts";
import { pruneIfDue } from "./prune.ts";
import type { Receipt } from "./receipt.ts";
import { previousSave, recordCheckpoint } from "./record.ts";

/** Options of {@linkcode saveCheckpoint}. */
export interface SaveOptions {
  /** Any folder of the worktree. */
  directory: string;
  /** Shown in the list and the document. */
  note?: string | undefined;
}

const MAX_NOTE_LENGTH = 1000;

/** Saves a worktree now. The same state as at the last such save keeps that checkpoint's id. */
export async function saveCheckpoint({ directory, note = "" }: SaveOptions): Promise<Receipt> {
  const identity = await identify(worktreeOf(directory), "manual");
  const { limits } = readLimits();
  let receipt;
  {
    using bench = await Workbench.open();
    const previous = (await previousSave(identity))?.snapshot;
    receipt = await recordCheckpoint(
      await capture(identity.worktree, { bench, limits, previous }),
      {
        bench,
        identity,
        trigger: "manual",
        note: await redact(note, MAX_NOTE_LENGTH),
      },
    );
  }
  await pruneIfDue();
  return receipt;
}
