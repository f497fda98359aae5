// Changes to the folder of one identity. Hold its lock.
import { Buffer } from "node:buffer";
import { addToStoreSize, folderSize, sizeOnDisk, storePath } from "../store/store.ts";
import { exists, ifExists, listNames, readText, remove } from "../system/files.ts";
import { readJson } from "../system/json.ts";
import { CHECKPOINT_FOLDER } from "./history.ts";
import { checkpointsPath } from "../store/identity.ts";
import { filesOf, folderOf, type Receipt, ReceiptSchema } from "./receipt.ts";

/** An identity's receipt, unless it is missing, SpecWeave's own, or names a folder that is gone. */
export function currentReceipt(hash: string): Receipt | undefined {
  const receipt = readJson(checkpointsPath(hash, "current.json"), ReceiptSchema);
  const isInPlace = receipt?.docPath.startsWith(checkpointsPath(hash)) && exists(folderOf(receipt));
  return isInPlace ? receipt : undefined;
}

/** The time in milliseconds, or one more than the last order given out if that is later. */
export function nextOrder(previous: Receipt | undefined): number {
  const last = Math.max(Number(readText(storePath("order"))) || 0, previous?.order ?? 0);
  const order = Math.max(Date.now(), last + 1);
  using file = Deno.openSync(storePath("order"), { write: true, create: true, mode: 0o600 });
  file.writeSync(Buffer.from(String(order)));
  return order;
}

/** Removes every diff of an identity but that of `kept`. */
export function dropOlderDiffs(hash: string, kept: Receipt | undefined): void {
  for (const name of listNames(checkpointsPath(hash)).filter((n) => CHECKPOINT_FOLDER.test(n))) {
    const { diffPath } = filesOf(checkpointsPath(hash, name));
    const info = diffPath === kept?.diffPath ? undefined : ifExists(() => Deno.statSync(diffPath));
    if (!info) continue;
    remove(diffPath);
    addToStoreSize(-sizeOnDisk(info));
  }
}

/** Makes a finished folder a checkpoint in one step, or refreshes the files of one of the same state. */
export function moveIntoPlace(staging: string, folder: string): void {
  addToStoreSize(folderSize(staging) - folderSize(folder));
  if (!exists(folder)) return Deno.renameSync(staging, folder);
  for (const name of listNames(staging)) Deno.renameSync(`${staging}/${name}`, `${folder}/${name}`);
}
