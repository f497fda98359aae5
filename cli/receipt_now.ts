import { startWorker } from "../lib/auto/request.ts";
import { openContext } from "../lib/frameworks/open_context.ts";
import { publishSave } from "../lib/history/publish_step.ts";
import type { WrittenReceipt } from "../lib/history/write_receipt.ts";
import type { Step } from "../lib/snapshot/step.ts";
import { isUpkeepDue } from "../lib/store/upkeep_due.ts";

/** Writes a manual save's receipt here, and leaves only the tidying to a worker. */
export async function writeReceiptNow(
  saved: { step: Step; worktree: string },
  directory: string,
): Promise<WrittenReceipt> {
  const context = await openContext({ directory });
  const receipt = await publishSave(context, saved);
  if (isUpkeepDue(context.store)) startWorker();
  return receipt;
}
