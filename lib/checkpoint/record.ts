import { Buffer } from "node:buffer";
import { totals } from "../document/changes.ts";
import { renderCheckpointDocument } from "../document/checkpoint_document.ts";
import { readContext } from "../document/context.ts";
import type { SessionNotes } from "../document/session_notes.ts";
import { displayPath } from "../git/git_path.ts";
import type { Capture } from "../snapshot/capture.ts";
import { fingerprint } from "../snapshot/snapshot.ts";
import { addToStoreSize, folderSize, sizeOnDisk, storePath } from "../snapshot/store.ts";
import type { Workbench } from "../snapshot/workbench.ts";
import {
  exists,
  ifExists,
  listNames,
  makePrivateFolder,
  readText,
  remove,
} from "../system/files.ts";
import { formatJson, readJson } from "../system/json.ts";
import { lock } from "../system/lock.ts";
import { oneLine } from "../system/text.ts";
import { writeDurable } from "../system/write_atomic.ts";
import { describeCapture } from "./describe.ts";
import { CHECKPOINT_FOLDER, RECEIPT_FILE } from "./history.ts";
import { checkpointsPath, type Identity } from "./identity.ts";
import {
  formatManifest,
  type Manifest,
  MANIFEST_FILE,
  tryReadManifest,
  type Undo,
} from "./manifest.ts";
import { filesOf, folderOf, type Receipt, ReceiptSchema, type Trigger } from "./receipt.ts";

/** What a checkpoint says about itself. Its texts are already redacted. */
export interface RecordOptions {
  bench: Workbench;
  identity: Identity;
  trigger: Trigger;
  note?: string;
  session?: SessionNotes;
  /** Where the session works, if not at the top of the worktree. */
  directory?: string;
  undo?: Undo;
  /** Further sections for the document. */
  sections?: string[];
}

const MAX_REQUEST_LENGTH = 200;

/** The manifest of an identity's current checkpoint, if it has a whole one. */
export async function previousSave({ hash }: Identity): Promise<Manifest | undefined> {
  const receipt = currentReceipt(hash);
  return receipt && await tryReadManifest(receipt);
}

/** Turns a capture into a checkpoint. The receipt is replaced last, when all else is on disk. */
export async function recordCheckpoint(
  captured: Capture,
  options: RecordOptions,
): Promise<Receipt> {
  const { bench, identity: { hash, sessionId, worktree }, session, undo } = options;
  const { snapshot } = captured;
  const staging = bench.temporaryPath();
  makePrivateFolder(staging);
  const write = (path: string, text: string) => writeDurable(path, [Buffer.from(text)]);
  const { patch, summarise } = await describeCapture(captured, bench);
  const [changes, context, state] = await Promise.all([
    summarise(),
    readContext(options.directory ?? worktree),
    fingerprint(snapshot),
    writeDurable(filesOf(staging).diffPath, patch.stream({ binary: true })),
    formatManifest({ snapshot, session, undo }).then((text) =>
      write(`${staging}/${MANIFEST_FILE}`, text)
    ),
  ]);
  bench.keep(snapshot);

  makePrivateFolder(checkpointsPath(hash));
  using _alone = await lock(checkpointsPath(hash, "lock"));
  const previous = currentReceipt(hash);
  const same = previous?.fingerprint === state && !undo ? previous : undefined;
  const id = same?.id ?? crypto.getRandomValues(new Uint8Array(5)).toHex();
  const order = nextOrder(previous);
  const folder = same ? folderOf(same) : checkpointsPath(hash, `snapshot-${order}-${id}`);
  // A session that opens or closes on a saved state says nothing new about why it was saved.
  const isQuiet = options.trigger.startsWith("session-") && same?.trigger !== "session-start";
  const request = options.note || session?.requests.at(-1) || same?.request;
  const receipt: Receipt = {
    version: 1,
    sessionId,
    cwd: worktree,
    savedAt: new Date().toISOString(),
    ...filesOf(folder),
    id,
    order,
    trigger: same && isQuiet ? same.trigger : options.trigger,
    baseline: options.trigger === "session-start",
    tool: session?.tool ?? null,
    request: request ? oneLine(request, MAX_REQUEST_LENGTH) : null,
    branch: snapshot.repositories[0].branch,
    head: snapshot.repositories[0].head,
    ...totals(changes),
    fingerprint: state,
    skipped: snapshot.skipped.map(({ path, reason }) => ({
      path: displayPath(path) || ".",
      reason,
    })),
    incrementId: context.incrementId,
  };
  const note = options.note || (session ? undefined : receipt.request ?? undefined);
  const document = renderCheckpointDocument(receipt, { ...options, note, changes, context });
  const current = bench.temporaryPath();
  await Promise.all([
    write(filesOf(staging).docPath, document),
    write(`${staging}/${RECEIPT_FILE}`, formatJson(receipt)),
    write(current, formatJson(receipt)),
  ]);
  const freed = same ? 0 : dropOlderDiffs(hash, previous);
  addToStoreSize(folderSize(staging) - folderSize(folder) - freed);
  if (same) {
    for (const name of listNames(staging)) {
      Deno.renameSync(`${staging}/${name}`, `${folder}/${name}`);
    }
  } else Deno.renameSync(staging, folder);
  Deno.renameSync(current, checkpointsPath(hash, "current.json"));
  return receipt;
}

function currentReceipt(hash: string): Receipt | undefined {
  const receipt = readJson(checkpointsPath(hash, "current.json"), ReceiptSchema);
  const isInPlace = receipt?.docPath.startsWith(checkpointsPath(hash)) && exists(folderOf(receipt));
  return isInPlace ? receipt : undefined;
}

/** The time in milliseconds, or one more than the last order given out if that is later. */
function nextOrder(previous: Receipt | undefined): number {
  const last = Math.max(Number(readText(storePath("order"))) || 0, previous?.order ?? 0);
  const order = Math.max(Date.now(), last + 1);
  using file = Deno.openSync(storePath("order"), { write: true, create: true, mode: 0o600 });
  file.writeSync(Buffer.from(String(order)));
  return order;
}

/** Removes every diff of an identity but that of `kept`, and gives the space that they took. */
function dropOlderDiffs(hash: string, kept: Receipt | undefined): number {
  let freed = 0;
  for (const name of listNames(checkpointsPath(hash)).filter((n) => CHECKPOINT_FOLDER.test(n))) {
    const { diffPath } = filesOf(checkpointsPath(hash, name));
    const info = diffPath === kept?.diffPath ? undefined : ifExists(() => Deno.statSync(diffPath));
    if (!info) continue;
    remove(diffPath);
    freed += sizeOnDisk(info);
  }
  return freed;
}
