import { totals } from "../document/changes.ts";
import { renderCheckpointDocument } from "../document/checkpoint_document.ts";
import { readContext } from "../document/context.ts";
import type { SessionNotes } from "../document/session_notes.ts";
import type { Capture } from "../capture/capture.ts";
import { displaySkips, fingerprint } from "../snapshot/snapshot.ts";
import type { Workbench } from "../store/workbench.ts";
import { makePrivateFolder } from "../system/files.ts";
import { formatJson } from "../system/json.ts";
import { lock } from "../system/lock.ts";
import { oneLine } from "../system/text.ts";
import { writeDurable } from "../system/write_atomic.ts";
import { describeCapture } from "./describe.ts";
import { RECEIPT_FILE } from "./history.ts";
import { checkpointsPath, type Identity } from "../store/identity.ts";
import { currentReceipt, dropOlderDiffs, moveIntoPlace, nextOrder } from "./identity_folder.ts";
import {
  formatManifest,
  type Manifest,
  MANIFEST_FILE,
  tryReadManifest,
  type Undo,
} from "./manifest.ts";
import { filesOf, folderOf, type Receipt, type Trigger } from "./receipt.ts";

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
  const { patch, summarise } = await describeCapture(captured, bench);
  const [changes, context, state] = await Promise.all([
    summarise(),
    readContext(options.directory ?? worktree),
    fingerprint(snapshot),
    writeDurable(filesOf(staging).diffPath, patch.stream({ binary: true })),
    formatManifest({ snapshot, session, undo }).then((text) =>
      writeDurable(`${staging}/${MANIFEST_FILE}`, text)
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
    skipped: displaySkips(snapshot.skipped),
    incrementId: context.incrementId,
  };
  const note = options.note || (session ? undefined : receipt.request ?? undefined);
  const document = renderCheckpointDocument(receipt, { ...options, note, changes, context });
  await Promise.all([
    writeDurable(filesOf(staging).docPath, document),
    writeDurable(`${staging}/${RECEIPT_FILE}`, formatJson(receipt)),
    writeDurable(`${staging}.json`, formatJson(receipt)),
  ]);
  if (!same) dropOlderDiffs(hash, previous);
  moveIntoPlace(staging, folder);
  Deno.renameSync(`${staging}.json`, checkpointsPath(hash, "current.json"));
  return receipt;
}
