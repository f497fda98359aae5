import { Failure } from "../system/failure.ts";
import { listNames } from "../system/files.ts";
import { readJson } from "../system/json.ts";
import { listSome } from "../system/text.ts";
import { checkpointsPath } from "../store/identity.ts";
import { filesOf, type Receipt, ReceiptSchema } from "./receipt.ts";

export const RECEIPT_FILE = "receipt.json";
/** SpecWeave's own folders end in a UUID, and are left alone. */
export const CHECKPOINT_FOLDER = /^snapshot-\d+-[0-9a-f]+$/;

/** The hashes of all identities that have a folder. */
export function listIdentities(): string[] {
  return listNames(checkpointsPath()).filter((name) => /^[0-9a-f]{64}$/.test(name));
}

/** The checkpoints of one identity, in no order. */
export function* checkpointsOf(hash: string): Generator<Receipt> {
  for (const name of listNames(checkpointsPath(hash))) {
    if (!CHECKPOINT_FOLDER.test(name)) continue;
    const folder = checkpointsPath(hash, name);
    const receipt = readJson(`${folder}/${RECEIPT_FILE}`, ReceiptSchema);
    // The stored paths are stale if the home folder has moved.
    if (receipt) yield Object.assign(receipt, filesOf(folder));
  }
}

/** The checkpoints of a canonical worktree, or of all, newest first. */
export function listCheckpoints(worktree?: string): Receipt[] {
  const receipts: Receipt[] = [];
  for (const hash of listIdentities()) {
    for (const receipt of checkpointsOf(hash)) {
      if (worktree !== undefined && receipt.cwd !== worktree) break;
      receipts.push(receipt);
    }
  }
  return receipts.sort(newestFirst);
}

/** Sorts receipts. */
export function newestFirst(a: Receipt, b: Receipt): number {
  return b.order - a.order;
}

/**
 * Of one worktree's checkpoints, newest first: the newest that holds work and is no safety save.
 * A save after a loss often holds the same unpushed commits and nothing else; it does not count.
 */
export function latestOf(receipts: Receipt[]): Receipt | undefined {
  const saves = receipts.filter(({ trigger }) => trigger !== "safety");
  const newest = saves.find(({ files, unpushed }) => files > 0 || unpushed > 0);
  if (!newest || newest.files > 0) return newest;
  return saves.find(({ files, head }) => files > 0 && head === newest.head) ?? newest;
}

/** The checkpoint, of any worktree, whose id starts with `prefix`. */
export function checkpointById(prefix: string): Receipt {
  const wanted = prefix.trim().toLowerCase();
  const matches = wanted ? listCheckpoints().filter(({ id }) => id.startsWith(wanted)) : [];
  if (matches.length === 1) return matches[0]!;
  if (matches.length === 0) {
    throw new Failure(`Cannot find checkpoint ${prefix}: no id starts with that`, {
      hint: "See the ids with `specweave checkpoint list --all`",
    });
  }
  const ids = listSome(matches.map(({ id }) => id));
  throw new Failure(`Cannot tell which checkpoint ${prefix} means: ${ids}`, {
    hint: "Give more of the id",
  });
}
