import { GitFailure } from "../git/git.ts";
import { readObjects } from "../git/objects.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import { decode } from "../system/bytes.ts";
import { Failure } from "../system/failure.ts";
import { parseJson } from "../system/json.ts";
import { repairPools } from "./repair.ts";
import type { Transaction } from "./transaction.ts";

/** Only the last few values are kept, and fewer once one has been large. */
const MOST_KEPT = { small: 8, large: 2 };
const LARGE = 2 ** 18;

/** Stored content is missing, or is not what was saved. */
export class Damaged extends Failure {}

/** Loads JSON blobs with one git, for {@linkcode tryReadJson} to find. */
export async function preload(transaction: Transaction, oids: (string | undefined)[]) {
  const { values } = transaction;
  const wanted = [...new Set(oids)].filter((oid) => oid && !values.has(oid)) as string[];
  const keepOnly = (most: number) => {
    for (const oid of [...values.keys()].slice(0, -most)) {
      if (!oids.includes(oid)) values.delete(oid);
    }
  };
  keepOnly(MOST_KEPT.small);
  try {
    for await (const [oid, bytes] of readObjects(transaction.reader("sha1"), wanted)) {
      if (bytes.length > LARGE) keepOnly(MOST_KEPT.large - 1);
      values.set(oid, parseJson(decode(bytes)));
    }
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
  }
}

/** The value of a JSON blob; `undefined` if it cannot be read. Its id vouches for its shape. */
export async function tryReadJson<T>(
  transaction: Transaction,
  oid: string | undefined,
): Promise<T | undefined> {
  if (oid === undefined) return;
  await preload(transaction, [oid]);
  return transaction.values.get(oid) as T | undefined;
}

/** A checkpoint's snapshot. What can be saved from a damaged pack is, before this fails. */
export async function readSnapshot(
  transaction: Transaction,
  { id, snapshot }: Pick<Step, "id" | "snapshot">,
): Promise<Snapshot> {
  const read = () => tryReadJson<Snapshot>(transaction, snapshot);
  const found = await read() ?? (await repairPools(transaction) ? await read() : undefined);
  if (found) return found;
  throw new Damaged(`Cannot read checkpoint ${id}: it is damaged`, {
    hint: "Choose another one from `specweave list`",
  });
}
