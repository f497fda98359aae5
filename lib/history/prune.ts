import { basename, dirname } from "node:path";
import { type Limits, readLimits } from "../store/limits.ts";
import {
  lastPruned,
  prepareStore,
  recordPrune,
  storePath,
  storeSize,
  sweepLeftovers,
} from "../store/store.ts";
import { ifExists, listNames, remove } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { formatJson } from "../system/json.ts";
import { lock, tryLock } from "../system/lock.ts";
import { delay } from "../system/time.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import {
  CHECKPOINT_FOLDER,
  checkpointsOf,
  latestOf,
  listCheckpoints,
  listIdentities,
  newestFirst,
} from "./history.ts";
import { checkpointsPath } from "../store/identity.ts";
import { folderOf, type Receipt } from "./receipt.ts";
import { StoreContent } from "./store_content.ts";
import { peekReceipt } from "../auto/throttle.ts";

/** What a prune did. Sizes are in bytes. */
export interface PruneResult {
  /** The ids of the checkpoints that are gone. */
  removed: string[];
  kept: number;
  size: number;
}

/** Options of {@linkcode pruneCheckpoints}. */
export interface PruneOptions {
  /** Checkpoints to drop whatever the limits say. */
  drop?: (receipt: Receipt) => boolean;
}

const DAY = 86_400_000;
/** Going a little under the limit spares the next saves a prune each. */
const LOW_WATER = 0.9;
const PATIENCE = { tries: 200, pause: 50 };

/** Applies the limits now, once the saves under way have ended. */
export async function pruneCheckpoints(options: PruneOptions = {}): Promise<PruneResult> {
  const { limits, problem } = readLimits();
  if (problem) throw problem;
  await prepareStore();
  using _alone = await lock(storePath("lock"));
  return await prune(limits, options);
}

/** Prunes if the store is over its limit or a day has passed. A busy store is left to the next. */
export async function pruneIfDue(): Promise<void> {
  const { limits, problem } = readLimits();
  const isFull = () => storeSize() > limits.storeSize;
  const isStale =
    Math.abs(Date.now() - (lastPruned()?.getTime() ?? 0)) > Math.min(DAY, limits.history);
  for (let tries = 0; !problem && tries < PATIENCE.tries; tries++) {
    if (!isFull() && !(isStale && tries === 0)) return;
    using alone = tryLock(storePath("lock"));
    if (alone) return void await prune(limits, {});
    await delay(PATIENCE.pause);
  }
}

async function prune(limits: Limits, { drop = () => false }: PruneOptions): Promise<PruneResult> {
  sweepLeftovers();
  const receipts = listCheckpoints();
  const folders =
    listIdentities().flatMap((hash) => listNames(checkpointsPath(hash))).filter((name) =>
      CHECKPOINT_FOLDER.test(name)
    ).length;
  const content = await StoreContent.measure(receipts);
  const removed: string[] = [];
  const discard = async (receipt: Receipt) => {
    await content.release(receipt);
    removed.push(receipt.id);
  };
  for (const receipt of receipts.filter(drop)) await discard(receipt);

  const rest = receipts.filter((receipt) => !drop(receipt));
  const worktrees = Map.groupBy(rest, ({ cwd }) => cwd).values();
  const latest = new Set(worktrees.map(latestOf));
  const isOld = ({ savedAt }: Receipt) => Date.now() - Date.parse(savedAt) > limits.history;
  const goal = content.size > limits.storeSize ? limits.storeSize * LOW_WATER : limits.storeSize;
  const oldestFirst = rest.toReversed();
  // The newest of all may be the undo of a restore that has only just run.
  const isThinned = (receipt: Receipt) => content.size > goal && receipt !== rest[0];
  for (const receipt of oldestFirst.filter((receipt) => !latest.has(receipt))) {
    if (isOld(receipt) || isThinned(receipt)) await discard(receipt);
  }
  for (const receipt of oldestFirst.filter((receipt) => latest.has(receipt))) {
    if (content.size > limits.storeSize && isThinned(receipt)) await discard(receipt);
  }

  // Receipts go before their content, so that a kill never leaves one that cannot be restored.
  const gone = new Set(removed);
  const doomed = receipts.filter(({ id }) => gone.has(id)).map(folderOf);
  for (const [identity, folders] of Map.groupBy(doomed, dirname)) {
    await removeCheckpoints(basename(identity), new Set(folders));
  }
  // What an unreadable receipt needs is unknown, so nothing is garbage for sure.
  if (folders === receipts.length) content.sweep();
  sweepLeftovers();
  sweepSessions(limits);
  recordPrune(content.size);
  return { removed, kept: receipts.length - removed.length, size: content.size };
}

async function removeCheckpoints(hash: string, folders: Set<string>): Promise<void> {
  const current = checkpointsPath(hash, "current.json");
  if (folders.has(dirname(String(peekReceipt(hash)?.docPath)))) {
    const [heir] = checkpointsOf(hash).filter((receipt) => !folders.has(folderOf(receipt)))
      .toArray().sort(newestFirst);
    if (heir) {
      await writeAtomic(storePath("tmp", hash), formatJson(heir));
      Deno.renameSync(storePath("tmp", hash), current);
    } else remove(current);
  }
  // One rename takes a whole checkpoint away.
  for (const folder of folders) Deno.renameSync(folder, storePath("tmp", basename(folder)));
}

/** Removes what is left of sessions that have no checkpoints, or that started long ago. */
function sweepSessions({ history }: Limits): void {
  for (const hash of listIdentities()) {
    const names = listNames(checkpointsPath(hash));
    if (names.every((name) => name === "lock" || name === "timed-out")) {
      remove(checkpointsPath(hash));
    }
  }
  for (const name of listNames(statePath("sessions"))) {
    const started = ifExists(() => Deno.statSync(statePath("sessions", name)).mtime?.getTime());
    if (Date.now() - (started ?? 0) > history) remove(statePath("sessions", name));
  }
}
