// A file is taken away only in the instant after its stamp has shown it to be the one that is saved.
// Its place is then filled only if it is still empty, so an edit made meanwhile is never overwritten.
import type { CachedFile } from "../capture/save_cache.ts";
import { displayPath, type GitPath, nativePath } from "../git/git_path.ts";
import { setEntries } from "../git/index_file.ts";
import { EMPTY_BLOB, EMPTY_TREE } from "../git/objects.ts";
import { locate } from "../snapshot/snapshot.ts";
import type { Scratch } from "../store/scratch.ts";
import { Failure } from "../system/failure.ts";
import { ifExists, listNames, remove, walkFiles } from "../system/files.ts";
import { isAbsolutePath, isInside, parentOf } from "../system/home.ts";
import { isInUse, retryWhileInUse } from "../system/in_use.ts";
import { currentStamp } from "../system/stamp.ts";
import type { FileEdit } from "./plan_types.ts";

interface Place {
  root: string;
  /** The files as they were read for the safety save. */
  held: Record<GitPath, CachedFile>;
}

/** Somebody wrote a file after it was saved. */
export class EditedMeanwhile extends Failure {
  constructor(readonly path: GitPath) {
    super(`${displayPath(path)} was edited meanwhile`);
  }
}

/** Fails if a file that is about to be replaced is no longer as it was saved. */
export function checkUnchanged({ path, from }: FileEdit, { root, held }: Place): void {
  const saved = from && held[path]?.[0];
  const now = saved && currentStamp(locate(root, path));
  // Removing one name of a file that has several changes its time of change, but not its content.
  const content = (stamp: string) => stamp.split(" ").toSpliced(2, 1).join();
  if (saved && now && content(now) !== content(saved)) throw new EditedMeanwhile(path);
}

/** Removes the files that are to be deleted or replaced, and the folders that this leaves empty. */
export async function clearFiles(
  edits: FileEdit[],
  place: Place & { scratch: Scratch },
): Promise<void> {
  const { root, scratch } = place;
  const { named = [], foreign = [] } = Object.groupBy(
    edits,
    ({ path }) => nativePath(path) ? "named" : "foreign",
  );
  for (const edit of named.filter(({ from }) => from)) {
    try {
      retryWhileInUse(() => {
        checkUnchanged(edit, place);
        ifExists(() => Deno.removeSync(locate(root, edit.path)));
      });
    } catch (cause) {
      if (!isInUse(cause)) throw cause;
      throw new Failure(`${displayPath(edit.path)} is open in another program`, { cause });
    }
  }
  const doomed = foreign.filter(({ from }) => from);
  if (doomed.length > 0) {
    // Only git can name these.
    const git = scratch.inFolder("sha1", root);
    await setEntries(
      git,
      doomed.map(({ path }) => [path, { mode: "100644", oid: EMPTY_BLOB.sha1 }]),
    );
    await git.run(["read-tree", "--reset", "-u", EMPTY_TREE.sha1]);
  }
  const deleted = named.filter(({ path, to }) => !to && !isAbsolutePath(path));
  for (const folder of new Set(deleted.map(({ path }) => parentOf(locate(root, path))))) {
    removeEmptyFolders(folder, root);
  }
  for (const { path } of named.filter(({ from, to }) => to && !from)) {
    const spot = locate(root, path);
    if (ifExists(() => Deno.lstatSync(spot).isDirectory) && walkFiles(spot).next().done) {
      remove(spot);
    }
  }
}

/** Removes a folder if it is empty, and so on upwards to below `root`. The current folder stays. */
export function removeEmptyFolders(folder: string, root: string): void {
  const isRemovable = (path: string) =>
    isInside(path, root) && !isInside(root, path) && !isInside(Deno.cwd(), path) &&
    listNames(path).length === 0;
  try {
    for (; isRemovable(folder); folder = parentOf(folder)) ifExists(() => Deno.removeSync(folder));
  } catch (error) {
    // An empty folder that has to stay does no harm.
    if (!(error instanceof Deno.errors.PermissionDenied || isInUse(error))) throw error;
  }
}
