import { basename, dirname } from "node:path";
import { type Limits, readLimits } from "../snapshot/limits.ts";
import {
  contentFiles,
  lastPruned,
  prepareStore,
  recordPrune,
  sizeOnDisk,
  storePath,
  storeSize,
  sweepLeftovers,
} from "../snapshot/store.ts";
import { ifExists, listNames, remove, walkFiles } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { formatJson } from "../system/json.ts";
import { lock, tryLock } from "../system/lock.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import {
  CHECKPOINT_FOLDER,
  checkpointsOf,
  latestOf,
  listCheckpoints,
  listIdentities,
  newestFirst,
} from "./history.ts";
import { checkpointsPath } from "./identity.ts";
import { tryReadManifest } from "./manifest.ts";
import { folderOf, type Receipt } from "./receipt.ts";
import { folderSize } from "./record.ts";
import { peekReceipt } from "./throttle.ts";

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
    await new Promise((resolve) => setTimeout(resolve, PATIENCE.pause));
  }
}

async function prune(limits: Limits, { drop = () => false }: PruneOptions): Promise<PruneResult> {
  sweepLeftovers();
  const receipts = listCheckpoints();
  const content = await Content.measure(receipts);
  const removed: string[] = [];
  const discard = (receipt: Receipt) => {
    content.release(receipt);
    removed.push(receipt.id);
  };
  receipts.filter(drop).forEach(discard);

  const rest = receipts.filter((receipt) => !drop(receipt));
  const worktrees = Map.groupBy(rest, ({ cwd }) => cwd).values();
  const latest = new Set(worktrees.map(latestOf));
  const isOld = ({ savedAt }: Receipt) => Date.now() - Date.parse(savedAt) > limits.history;
  const goal = content.size > limits.storeSize ? limits.storeSize * LOW_WATER : limits.storeSize;
  const oldestFirst = rest.toReversed();
  // The newest of all may be the undo of a restore that has only just run.
  const isThinned = (receipt: Receipt) => content.size > goal && receipt !== rest[0];
  for (const receipt of oldestFirst.filter((receipt) => !latest.has(receipt))) {
    if (isOld(receipt) || isThinned(receipt)) discard(receipt);
  }
  for (const receipt of oldestFirst.filter((receipt) => latest.has(receipt))) {
    if (content.size > limits.storeSize && isThinned(receipt)) discard(receipt);
  }

  // Receipts go before their content, so that a kill never leaves one that cannot be restored.
  const gone = new Set(removed);
  const doomed = receipts.filter(({ id }) => gone.has(id)).map(folderOf);
  for (const [identity, folders] of Map.groupBy(doomed, dirname)) {
    await removeCheckpoints(basename(identity), new Set(folders));
  }
  content.sweep();
  sweepLeftovers();
  sweepSessions(limits);
  recordPrune(content.size);
  return { removed, kept: receipts.length - removed.length, size: content.size };
}

/** The store's files, and how many checkpoints need each. */
class Content {
  size = 0;
  readonly #files = new Map<string, { name: string; size: number; users: number }>();
  readonly #needs = new Map<Receipt, { size: number; users: number }[]>();

  static async measure(receipts: Receipt[]): Promise<Content> {
    const content = new Content();
    for (const folder of ["blobs", "commits"]) {
      for (const [path, info] of walkFiles(storePath(folder))) {
        const name = `${folder}/${path}`;
        content.#files.set(name, { name, size: sizeOnDisk(info), users: 0 });
      }
    }
    for (const receipt of receipts) {
      const manifest = await tryReadManifest(receipt);
      const stored = [...new Set(manifest && contentFiles(manifest.snapshot))]
        .flatMap((name) => content.#files.get(name) ?? []);
      const needs = [{ size: folderSize(folderOf(receipt)), users: 0 }, ...stored];
      for (const file of needs) if (file.users++ === 0) content.size += file.size;
      content.#needs.set(receipt, needs);
    }
    return content;
  }

  release(receipt: Receipt): void {
    for (const file of this.#needs.get(receipt)!) if (--file.users === 0) this.size -= file.size;
  }

  /** Removes the files that nothing needs; a pack's note, which offers it for reuse, goes first. */
  sweep(): void {
    const unused = [...this.#files.values()].filter(({ users }) => users === 0);
    const { notes = [], rest = [] } = Object.groupBy(
      unused,
      ({ name }) => name.endsWith(".json") ? "notes" : "rest",
    );
    for (const { name } of [...notes, ...rest]) remove(storePath(name));
  }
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
    const isUsed = names.some((name) => name === "current.json" || CHECKPOINT_FOLDER.test(name));
    if (!isUsed && !names.some((name) => name.startsWith("snapshot-"))) {
      remove(checkpointsPath(hash));
    }
  }
  for (const name of listNames(statePath("sessions"))) {
    const started = ifExists(() => Deno.statSync(statePath("sessions", name)).mtime?.getTime());
    if (Date.now() - (started ?? 0) > history) remove(statePath("sessions", name));
  }
}
