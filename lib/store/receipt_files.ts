// `~/.specweave/checkpoints` is SpecWeave's folder, which a SpecWeave on the same machine prunes.
// Only what can be made again lives there: receipts, with their documents and diffs.
import type { Step } from "../snapshot/step.ts";
import { exists, listNames, readText, remove } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { asObject, type JsonObject, parseJson } from "../system/json.ts";

/** SpecWeave's own folders end in a UUID, and are left alone. */
const OUR_FOLDER = /^snapshot-(\d+)-([0-9a-f]+)$/;

/** The two files that a receipt names. */
export interface ReceiptFiles {
  docPath: string;
  diffPath: string;
}

/** One checkpoint's folder among an identity's. */
export interface ReceiptFolder extends ReceiptFiles {
  path: string;
  hash: string;
  order: number;
  id: string;
  /** `current.json` names it. */
  isCurrent: boolean;
}

/** A path in the folder of all receipts, or that folder. */
export function receiptsPath(...names: string[]): string {
  return statePath("checkpoints", ...names);
}

/** An identity's receipt, unchecked: it may be SpecWeave's own. */
export function peekReceipt(hash: string): JsonObject | undefined {
  return asObject(parseJson(readText(receiptsPath(hash, "current.json"))));
}

/** Where a checkpoint's files are, or would be, among an identity's. */
export function receiptFolder(hash: string, { order, id }: Pick<Step, "order" | "id">): string {
  return receiptFolders(hash).find((folder) => folder.id === id)?.path ??
    receiptsPath(hash, `snapshot-${Math.floor(order)}-${id}`);
}

/** The document and the diff in a checkpoint's folder. */
export function filesIn(folder: string): ReceiptFiles {
  return { docPath: `${folder}/handoff.md`, diffPath: `${folder}/handoff.diff` };
}

/** Whether both of a receipt's files are there. */
export function hasFiles({ docPath, diffPath }: Partial<Record<keyof ReceiptFiles, unknown>>) {
  return exists(String(docPath)) && exists(String(diffPath));
}

/** Our folders of one identity, or of all. */
export function receiptFolders(only?: string): ReceiptFolder[] {
  const hashes = only ? [only] : listNames(receiptsPath()).filter((name) => /^\w{64}$/.test(name));
  return hashes.flatMap((hash) => {
    const current = peekReceipt(hash)?.id;
    return listNames(receiptsPath(hash)).flatMap((name) => {
      const [, order, id] = OUR_FOLDER.exec(name) ?? [];
      const path = receiptsPath(hash, name);
      return id
        ? [{ path, hash, order: Number(order), id, isCurrent: id === current, ...filesIn(path) }]
        : [];
    });
  });
}

/** Removes checkpoints' files, after any receipt that names them. */
export function dropReceipts(isDoomed: (folder: ReceiptFolder) => boolean, only?: string): void {
  for (const { path, hash, isCurrent } of receiptFolders(only).filter(isDoomed)) {
    // Until it is migrated, this is the checkpoint itself.
    if (exists(`${path}/manifest.jsonl`)) continue;
    if (isCurrent) remove(receiptsPath(hash, "current.json"));
    remove(path);
    if (listNames(receiptsPath(hash)).every((name) => name === "lock" || name === "timed-out")) {
      remove(receiptsPath(hash));
    }
  }
}
