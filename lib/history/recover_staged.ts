// What a loss took out of the index goes back into it.
import type { GitPath } from "../git/git_path.ts";
import { sameEntry } from "../git/objects.ts";
import type { LostFile } from "../snapshot/loss.ts";
import { keyedByPath } from "../snapshot/path_state.ts";
import { allChanges, fileOf, isFileChanged, partAt, type Snapshot } from "../snapshot/snapshot.ts";
import { readSnapshot } from "../store/read_stored.ts";
import type { OpenLoss } from "./losses/open_losses.ts";
import type { Recovering } from "./recover_files.ts";

/** A test for the lost versions that only a snapshot's index had, while the file held another edit. */
export function stagedOnlyIn(before: Snapshot): (file: LostFile) => boolean {
  const changes = new Map(allChanges(before));
  return ({ path, lost, isPrivate }) => {
    const change = changes.get(path);
    const file = change && isFileChanged(change) ? fileOf(change) : undefined;
    return !isPrivate && file !== undefined && file.oid !== lost.oid;
  };
}

/**
 * Stages again what the loss unstaged, for the paths where nothing has happened since. `stagedOnly`
 * are the paths whose files stay as they are.
 */
export async function wishForStaged(
  loss: OpenLoss,
  { state: { history, captured, wishes }, stagedOnly }: {
    state: Recovering;
    stagedOnly: Set<GitPath>;
  },
): Promise<void> {
  const before = await readSnapshot(history.transaction, loss.stepBefore);
  const after = loss.stepAfter
    ? await readSnapshot(history.transaction, loss.stepAfter)
    : captured.snapshot;
  const indexOf = (snapshot: Snapshot, prefix: GitPath) => {
    const changes = keyedByPath(partAt(snapshot, prefix)?.changes ?? []);
    return (path: GitPath) => JSON.stringify(changes.get(path)?.staged);
  };
  for (const { prefix, head, changes } of before.repositories) {
    const part = partAt(captured.snapshot, prefix);
    if (!part?.git || (wishes.moves.get(prefix) ?? part).head !== head) continue;
    const [left, now] = [indexOf(after, prefix), indexOf(captured.snapshot, prefix)];
    for (
      const { path, staged, flag, disk } of changes.filter(({ staged, flag }) => staged || flag)
    ) {
      const isBack = wishes.files.has(prefix + path) &&
        (typeof disk !== "object" || sameEntry(wishes.files.get(prefix + path), disk));
      const isWanted = isBack || stagedOnly.has(prefix + path);
      if (isWanted && left(path) === now(path) && !staged?.[0]?.stage) {
        wishes.staged.set(prefix + path, { staged, flag });
      }
    }
  }
}
