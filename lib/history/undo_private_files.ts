// An undo brings back a missing private file, and deletes none. It rewinds one only if that is named
// or a call aimed at it, and keeps later edits as in any other file.
import type { Capture } from "../capture/capture.ts";
import type { GitPath } from "../git/git_path.ts";
import { sameEntry } from "../git/objects.ts";
import { mergeFiles, PRIVATE_PART, type Versions } from "../restore/merge_files.ts";
import { type FileEntry, locate, privateFiles, type Skip } from "../snapshot/snapshot.ts";
import { exists } from "../system/files.ts";
import { isAbsolutePath } from "../system/home.ts";
import type { PrivateEdit } from "./undo_edits.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** What becomes of the private files that a turn changed. */
export interface PrivateUndo {
  /** Where later edits clash, this has the earlier version. */
  wanted: Map<GitPath, FileEntry | undefined>;
  clashes: GitPath[];
  spared: Skip[];
}

/** The edits that can be taken back, by path and newest first, and the files that they leave alone. */
export function sortPrivateEdits(
  edits: PrivateEdit[],
  { root, mayRewind }: { root: string; mayRewind(path: GitPath): boolean },
): { chains: PrivateEdit[][]; spared: Skip[] } {
  const chains: PrivateEdit[][] = [];
  const spared: Skip[] = [];
  for (const [path, chain] of Map.groupBy(edits, ({ path }) => path)) {
    const isThere = exists(locate(root, path));
    if (!chain.at(-1)!.from) {
      const which = isAbsolutePath(path) ? "outside the worktree" : "that git ignores";
      if (isThere) spared.push({ path, reason: `undo deletes no file ${which}` });
    } else if (!isThere || mayRewind(path)) chains.push(joined(chain));
    else spared.push({ path, reason: "no call aimed at it; name it after `--` to rewind it" });
  }
  return { chains, spared };
}

/** Merges each chain into the present. `captured` must hold a copy of all their files. */
export async function mergePrivateEdits(
  chains: PrivateEdit[][],
  { captured, history: { transaction } }: { captured: Capture; history: WorktreeHistory },
): Promise<Omit<PrivateUndo, "spared">> {
  const held = privateFiles(captured.snapshot);
  const wanted: PrivateUndo["wanted"] = new Map();
  const clashes = new Set<GitPath>();
  const merge = async (versions: Omit<Versions, "part">) => {
    const file = { ...versions, part: PRIVATE_PART };
    const source = { reader: () => transaction.reader(file.part.format), transaction };
    return (await mergeFiles([file], source)).get(file);
  };
  const now = (path: GitPath) => wanted.has(path) ? wanted.get(path) : held.get(path);
  for (const { path, from, to, logs } of chains.flat()) {
    if (!from) continue;
    const present = now(path);
    const isAs = (side: "from" | "to") => logs.every((log) => sameEntry(now(log.path), log[side]));
    if (sameEntry(present, from) && isAs("from")) continue;
    const hasLogs = logs.some((log) => log.from || log.to || now(log.path));
    // A database fits only the logs of the same moment, so it goes back whole or not at all.
    const isUntouched = isAs("to") && (!present || sameEntry(present, to));
    const merged = hasLogs
      ? isUntouched ? from : "clash"
      : present && await merge({ base: to, present, wanted: from });
    if (merged === "clash") clashes.add(path);
    wanted.set(path, merged === "clash" ? from : merged ?? from);
    for (const log of logs) wanted.set(log.path, log.from);
    await transaction.flush();
  }
  return { wanted, clashes: [...clashes] };
}

/** Edits that nobody else's came between, as one. */
function joined(newestFirst: PrivateEdit[]): PrivateEdit[] {
  const edits: PrivateEdit[] = [];
  for (const edit of newestFirst) {
    const later = edits.at(-1);
    if (!later || !sameEntry(later.from, edit.to)) edits.push(edit);
    else {
      const logs = edit.logs.map((log, at) => ({ ...log, to: later.logs[at]!.to }));
      edits[edits.length - 1] = { ...edit, to: later.to, logs };
    }
  }
  return edits;
}
