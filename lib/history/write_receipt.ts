import { totals } from "../document/changes.ts";
import { displaySkips } from "../snapshot/snapshot.ts";
import { identify } from "../store/identity.ts";
import {
  dropReceipts,
  filesIn,
  peekReceipt,
  receiptFolder,
  receiptsPath,
} from "../store/receipt_files.ts";
import { exists, makePrivateFolder, rename } from "../system/files.ts";
import { formatJson } from "../system/json.ts";
import { lock } from "../system/lock.ts";
import { oneLine } from "../system/text.ts";
import { writeDurable } from "../system/write_durable.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { Describing, Description } from "./describe.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** A receipt whose document and diff are on disk. */
export interface WrittenReceipt extends Receipt {
  /** The document. */
  docPath: string;
  /** The patch from `head` to the saved files. */
  diffPath: string;
}

/** A checkpoint's receipt with all that describing it has found out. */
export function fullReceipt(
  checkpoint: Checkpoint,
  { step, changes, notes }: Description,
): Receipt {
  const receipt = receiptOf(checkpoint, { step });
  const asked = notes.conversation?.requests.at(-1);
  return {
    ...receipt,
    ...totals(changes),
    request: receipt.request ?? (asked ? oneLine(asked, 200) : null),
    skipped: displaySkips(changes.snapshot.skipped),
    incrementId: notes.incrementId,
  };
}

/** Writes a checkpoint's document and diff. With `current`, its receipt then becomes its session's. */
export async function writeReceipt(
  checkpoint: Checkpoint,
  { history, describing, current }: {
    history: WorktreeHistory;
    describing: Describing;
    current?: Partial<Receipt>;
  },
): Promise<WrittenReceipt> {
  const staging = history.transaction.temporaryPath();
  makePrivateFolder(staging);
  const staged = filesIn(staging);
  const { hash } = await identify(checkpoint.journal.worktree, describing.step.session);
  const folder = receiptFolder(hash, checkpoint.first);
  const needsDiff = !exists(filesIn(folder).diffPath);
  const writeDiff = async () =>
    writeDurable(staged.diffPath, (await describing.patch()).stream({ binary: true }));
  const writeRest = async () => {
    const description = await describing.description;
    const receipt = { ...fullReceipt(checkpoint, description), ...current, ...filesIn(folder) };
    await Promise.all([
      writeDurable(staged.docPath, description.document),
      current && writeDurable(`${staging}.json`, formatJson(receipt)),
    ]);
    return receipt;
  };
  const [receipt] = await Promise.all([writeRest(), needsDiff && writeDiff()]);
  makePrivateFolder(receiptsPath(hash));
  using _alone = await lock(receiptsPath(hash, "lock"));
  const previous = peekReceipt(hash)?.id;
  makePrivateFolder(folder);
  if (needsDiff) rename(staged.diffPath, receipt.diffPath);
  rename(staged.docPath, receipt.docPath);
  if (!current) return receipt;
  if (previous !== receipt.id) dropReceipts(({ id }) => id !== receipt.id && id !== previous, hash);
  // Last, when all that it names is on disk.
  rename(`${staging}.json`, receiptsPath(hash, "current.json"));
  return receipt;
}
