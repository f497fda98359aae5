import { worktreeOf } from "../git/find_worktree.ts";
import { GitFailure } from "../git/git.ts";
import { describeObjects } from "../git/objects.ts";
import { stateOf } from "../snapshot/path_state.ts";
import { allChanges, partHolding, privateFiles, type Snapshot } from "../snapshot/snapshot.ts";
import { readSnapshot } from "../store/read_stored.ts";
import { Failure } from "../system/failure.ts";
import { isFolder, isUnwritable } from "../system/files.ts";
import { isAbsolutePath } from "../system/home.ts";
import { checkpointAt } from "./checkpoint.ts";
import { findCheckpoint } from "./find_checkpoint.ts";
import { describe } from "./describe.ts";
import { capturePresent } from "./present.ts";
import type { Receipt } from "./receipt.ts";
import { typedPaths } from "./typed_paths.ts";
import { lastWorkingStep, withLatestWords } from "./working_session.ts";
import { type Context, WorktreeHistory } from "./worktree_history.ts";
import { fullReceipt, writeReceipt } from "./write_receipt.ts";

/** A checkpoint's receipt and document. */
export interface Shown extends Receipt {
  /** Whether the checkout differs from it now; `null` if it is gone, or the disk is too full to tell. */
  changed: boolean | null;
  /** As Markdown. */
  document: string;
}

/** Describes a checkpoint, or without an id the latest session that did any work, as of its last save. */
export async function showCheckpoint(context: Context, id: string | undefined): Promise<Shown> {
  const here = worktreeOf(context.directory);
  const session = id === undefined ? await workingSessionIn(context, here) : undefined;
  const checkpoint = session?.checkpoint ??
    await findCheckpoint(context, { id: id ?? "latest", worktree: here });
  using history = await WorktreeHistory.open(context, { worktree: checkpoint.journal.worktree });
  const describing = describe(checkpoint, {
    history,
    ...session && { step: session.step, amend: (notes) => withLatestWords(notes, session.step) },
  });
  const description = await describing.description;
  const unlessFull = <T>(fallback: T) => (error: unknown) =>
    isUnwritable(error) ? fallback : Promise.reject(error);
  const unwritten = fullReceipt(checkpoint, description);
  const [receipt, changed] = await Promise.all([
    context.store.isWritable
      ? writeReceipt(checkpoint, { history, describing }).catch(unlessFull(unwritten))
      : unwritten,
    hasChangedSince(description.changes.snapshot, history).catch(unlessFull(null)),
  ]);
  return { ...receipt, changed, document: description.document };
}

/** The latest session that did any work, with its last checkpoint. */
async function workingSessionIn(context: Context, worktree: string) {
  using history = await WorktreeHistory.open(context, { worktree });
  const step = await lastWorkingStep(history);
  return step && { step, checkpoint: checkpointAt(history.journal!, step) };
}

/** A file's bytes as they were in a checkpoint. */
export async function* readFile(
  context: Context,
  { id, path: typed }: { id: string; path: string },
): AsyncGenerator<Uint8Array> {
  const here = worktreeOf(context.directory);
  const { journal, first } = await findCheckpoint(context, { id, worktree: here });
  using history = await WorktreeHistory.open(context, { worktree: journal.worktree });
  const snapshot = await readSnapshot(history.transaction, first);
  // As in git, a path can also start at the top of the worktree.
  for (
    const path of new Set(
      [context.directory, here].flatMap((directory) =>
        typedPaths([typed], { root: here, directory })
      ),
    )
  ) {
    const hidden = privateFiles(snapshot).get(path);
    if (hidden) {
      return yield* history.transaction.reader("sha1").stream(["cat-file", "blob", hidden.oid]);
    }
    const skip = snapshot.skipped.find((skip) => skip.path === path);
    if (skip) {
      throw new Failure(
        `Cannot show ${typed}: checkpoint ${first.id} skipped it (${skip.reason})`,
        { hint: `Look for it with \`specweave list -- PATH\`` },
      );
    }
    if (isAbsolutePath(path)) continue;
    const part = partHolding(snapshot, path);
    const change = part.changes.find((change) => part.prefix + change.path === path);
    const name = change
      ? stateOf(change).file?.oid
      : part.head && `${part.head}:${path.slice(part.prefix.length)}`;
    const reader = history.reader(part);
    const [[oid, object] = []] = await describeObjects(
      reader,
      name && !name.includes("\n") ? [name] : [],
    ).catch((error) => error instanceof GitFailure ? [] : Promise.reject(error));
    if (object?.type === "blob") return yield* reader.stream(["cat-file", "blob", oid!]);
  }
  throw new Failure(`Cannot show ${typed}: checkpoint ${first.id} has no such file`, {
    hint: "See the checkpoints that changed it with `specweave list -- PATH`",
  });
}

async function hasChangedSince(
  snapshot: Snapshot,
  history: WorktreeHistory,
): Promise<boolean | null> {
  if (!isFolder(history.worktree)) return null;
  const edited = allChanges(snapshot).map(([path]) => path);
  const { captured } = await capturePresent(history, {
    commits: "none",
    automatic: snapshot.partial,
    edited,
  });
  const stateText = ({ repositories }: Snapshot) =>
    JSON.stringify(repositories.map(({ prefix, head, branch, operation, changes }) => [
      [prefix, head, branch, operation],
      changes.filter(({ safetyCopy }) => !safetyCopy).map(({ path, flag, staged, disk }) => [
        [path, flag, staged?.map(({ mode, oid, stage }) => [mode, oid, stage])],
        typeof disk === "string" ? disk : [disk.mode, disk.oid, disk.permissions],
      ]),
    ]));
  return stateText(captured.snapshot) !== stateText(snapshot);
}
