import { patchOf } from "../history/describe.ts";
import { readManifest } from "../history/manifest.ts";
import type { Receipt } from "../history/receipt.ts";
import { displayPath } from "../git/git_path.ts";
import { describeObjects, type Difference, sameEntry } from "../git/objects.ts";
import { openRepository } from "../git/repository.ts";
import { capture } from "../capture/capture.ts";
import { readLimits } from "../store/limits.ts";
import { preparePatch } from "../store/patch.ts";
import { allChanges, emptyRepository, fingerprint, type Snapshot } from "../snapshot/snapshot.ts";
import { addToStoreSize, sizeOnDisk } from "../store/store.ts";
import { Workbench } from "../store/workbench.ts";
import { Failure } from "../system/failure.ts";
import { exists, isFolder } from "../system/files.ts";
import { writeDurable } from "../system/write_atomic.ts";
import { comparePaths } from "./compare_paths.ts";

/** A file that differs between two states. Line counts are absent for a binary or large one. */
export interface FileDifference {
  path: string;
  status: "added" | "deleted" | "modified";
  added?: number;
  removed?: number;
}

/** Whether a checkpoint's worktree differs from it now; `null` if the worktree is gone. */
export async function hasChangedSince(checkpoint: Receipt): Promise<boolean | null> {
  if (!isFolder(checkpoint.cwd)) return null;
  const { snapshot } = await readManifest(checkpoint);
  using bench = await Workbench.open();
  const now = await captureLike(snapshot, { root: checkpoint.cwd, bench });
  const withoutSkips = (state: Snapshot) => fingerprint({ ...state, skipped: [] });
  return await withoutSkips(now) !== await withoutSkips(snapshot);
}

/** Makes an older checkpoint's diff file again. */
export async function ensureDiffFile(checkpoint: Receipt): Promise<void> {
  if (exists(checkpoint.diffPath)) return;
  const { snapshot } = await readManifest(checkpoint);
  using bench = await Workbench.open();
  const commonDir = (await openRepository(checkpoint.cwd))?.commonDir;
  const patch = await patchOf(snapshot.repositories[0], { bench, commonDir });
  const file = bench.temporaryPath();
  await writeDurable(file, patch.stream({ binary: true }));
  addToStoreSize(sizeOnDisk(Deno.statSync(file)));
  Deno.renameSync(file, checkpoint.diffPath);
}

/** Compares a checkpoint's files with another's, or with those of `worktree` now. */
export async function diffCheckpoint(
  older: Receipt,
  options: {
    newer?: Receipt | undefined;
    worktree: string;
    onPatch?: ((chunk: Uint8Array) => void) | undefined;
    binary?: boolean;
  },
): Promise<FileDifference[]> {
  const { newer, worktree, onPatch, binary = false } = options;
  using bench = await Workbench.open();
  const { snapshot: before } = await readManifest(older);
  const after = newer
    ? (await readManifest(newer)).snapshot
    : await captureLike(before, { root: worktree, bench });
  const roots = [...new Set([worktree, older.cwd, newer?.cwd ?? worktree])];
  const skipped = new Set([...before.skipped, ...after.skipped].map(({ path }) => path));
  const files: FileDifference[] = [];
  for (
    const [prefix, [part]] of Map.groupBy(
      [...before.repositories, ...after.repositories],
      (p) => p.prefix,
    )
  ) {
    const [current, saved] = [before, after].map(({ repositories }) =>
      repositories.find((other) => other.prefix === prefix) ??
        { ...emptyRepository(part!), head: part!.head }
    );
    const objectFolders = await objectFoldersOf(
      roots.map((root) => `${root}/${displayPath(prefix)}`.replace(/\/$/, "")),
    );
    const reader = bench.reader(part!.format, objectFolders);
    const heads = new Set([current!.head, saved!.head].flatMap((head) => head ?? []));
    if (current!.head !== saved!.head && (await describeObjects(reader, heads)).size < heads.size) {
      throw new Failure(
        `Cannot compare with checkpoint ${older.id}: a commit that it needs is not here`,
        {
          hint: "Run the command in a clone of its repository, after `git fetch`",
        },
      );
    }
    const sides = await comparePaths({ current: current!, saved: saved!, reader, hasBase: true });
    const differences: Difference[] = [...sides]
      .map(([path, { from, to }]) => ({ path: prefix + path, from: from.file, to: to.file }))
      .filter(({ path, from, to }) => !sameEntry(from, to) && !skipped.has(path))
      .sort((a, b) => a.path < b.path ? -1 : 1);
    const patch = await preparePatch(differences, { bench, format: part!.format, objectFolders });
    if (onPatch) { for await (const chunk of patch.stream({ binary })) onPatch(chunk); }
    const lines = await patch.countLines();
    for (const { path, from, to } of differences) {
      const status = !from ? "added" : !to ? "deleted" : "modified";
      files.push({ path: displayPath(path), status, ...lines.get(path) });
    }
  }
  return files;
}

/** Reads a worktree the way that an earlier snapshot did. */
async function captureLike(earlier: Snapshot, { root, bench }: { root: string; bench: Workbench }) {
  const changes = allChanges(earlier);
  const { snapshot } = await capture(root, {
    bench,
    limits: readLimits().limits,
    automatic: earlier.partial,
    edited: () => changes.map(([path]) => path),
    pin: changes.filter(([, { pinned }]) => pinned).map(([path]) => path),
    withoutHistory: true,
  });
  return snapshot;
}

async function objectFoldersOf(roots: string[]): Promise<string[]> {
  const repositories = await Promise.all(roots.map(openRepository));
  return repositories.flatMap((repository) => repository ? `${repository.commonDir}/objects` : []);
}
