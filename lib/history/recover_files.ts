import type { Capture } from "../capture/capture.ts";
import { databaseOf, isDatabaseLog } from "../capture/databases.ts";
import { foldersOf, type GitPath } from "../git/git_path.ts";
import { sameEntry } from "../git/objects.ts";
import { mergeFiles, PRIVATE_PART } from "../restore/merge_files.ts";
import type { Wishes } from "../restore/target.ts";
import type { LostFile } from "../snapshot/loss.ts";
import { stateOf } from "../snapshot/path_state.ts";
import {
  allChanges,
  type FileEntry,
  locate,
  partHolding,
  privateFiles,
  type Skip,
  type Snapshot,
} from "../snapshot/snapshot.ts";
import { exists, listNames } from "../system/files.ts";
import { isAbsolutePath } from "../system/home.ts";
import { ownFiles } from "./compare.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** A recovery as it is being worked out. */
export interface Recovering {
  history: WorktreeHistory;
  captured: Capture;
  wishes: Wishes;
  privateFiles: Map<GitPath, FileEntry | undefined>;
  /** Each file whose lost version cannot have its place, and where that goes instead. */
  beside: [path: GitPath, copy: GitPath, reason?: "no longer ignored"][];
  /** The paths of those copies, and their folders, which end in `/`. */
  besidePlaces: Set<GitPath>;
  /** What cannot be brought back. */
  left: Skip[];
}

/** A file to go from `left` back to `lost`. One that lost commits had removed has no `lost`. */
export type Returning = Pick<LostFile, "path" | "isPrivate" | "left"> & {
  lost: FileEntry | undefined;
};

/** Decides what becomes of each lost file, and of those that lost commits had changed. */
export async function wishForFiles(
  { committed, files }: { committed: Returning[]; files: (LostFile & { from: Snapshot })[] },
  state: Recovering,
): Promise<void> {
  const { history, captured: { snapshot } } = state;
  const changes = new Map(allChanges(snapshot));
  const held = privateFiles(snapshot);
  const presentAt = ({ path, isPrivate }: Returning) =>
    isPrivate ? held.get(path) : stateOf(changes.get(path)).file;
  const versionsOf = (file: Returning, left: Returning["left"]) => {
    const part = file.isPrivate ? PRIVATE_PART : partHolding(snapshot, file.path);
    const present = presentAt(file);
    // A missing file comes back as it was lost.
    return { path: file.path, part, base: present && left, present, wanted: file.lost };
  };
  const byPath = Map.groupBy(files, ({ path }) => path);
  const onlyCommitted = committed.filter(({ path }) => !byPath.has(path))
    .map((file) => versionsOf(file, file.left));
  for (const [{ path, present }, merged] of await mergeFiles(onlyCommitted, history)) {
    // On a clash the present file stays, and the lost version is in its commit again.
    state.wishes.files.set(path, merged === "clash" ? present : merged);
  }
  const obstacleTo = await findObstacles(
    [...byPath].filter(([, [file]]) => !presentAt(file!)).map(([path]) => path),
    state,
  );
  const lostFolders = new Set(byPath.keys().flatMap(foldersOf));
  const savedFiles = new Map<Snapshot, Map<GitPath, FileEntry>>();
  const returning = Array.from(byPath.values(), (newestFirst) => {
    // Of several lost versions the largest takes the file's place.
    const largestFirst = newestFirst.toSorted((a, b) => b.lines - a.lines);
    return { largestFirst, ...versionsOf(largestFirst[0]!, newestFirst[0]!.left) };
  });
  for (const [{ path, largestFirst }, outcome] of await mergeFiles(returning, history)) {
    const [main, ...rest] = largestFirst;
    const saved = savedFiles.getOrInsertComputed(main!.from, ownFiles);
    const wanted = main!.isPrivate ? state.privateFiles : state.wishes.files;
    const isUnsaved = !presentAt(main!) && snapshot.skipped.some((skip) => skip.path === path);
    // Both a file and a folder of one name can have been lost.
    const obstacle = obstacleTo(path) ?? (lostFolders.has(`${path}/`) ? path : undefined);
    const taken = obstacle ?? path;
    const merged =
      isUnsaved || obstacle || (main!.lines === 0 && hasNewerLog(path, { saved, state }))
        ? "clash"
        : outcome;
    const place = merged === "clash" ? besideName(path, { taken, state }) : path;
    wanted.set(place, merged === "clash" ? main!.lost : merged);
    if (merged === "clash") state.beside.push([path, place]);
    const [, ...logs] = databaseOf(path);
    for (const log of isDatabaseLog(path) ? [] : logs.filter((log) => saved.has(log))) {
      // Git may ignore the log of a database that it sees.
      const isHidden = place !== path && main!.from.private.some((one) => one.path === log);
      (isHidden ? state.privateFiles : wanted).set(place + log.slice(path.length), saved.get(log));
    }
    for (
      const other of rest.filter(({ lost, isTrivial }) =>
        !isTrivial && !sameEntry(lost, main!.lost)
      )
    ) {
      wishBeside(other, { taken, state });
    }
  }
  await history.transaction.flush();
}

/** Puts a lost version beside its file, which stays as it is. */
export function wishBeside(
  { path, lost, isPrivate }: LostFile,
  { taken, state }: { taken: GitPath; state: Recovering },
): void {
  const copy = besideName(path, { taken, state });
  state.beside.push([path, copy]);
  (isPrivate ? state.privateFiles : state.wishes.files).set(copy, lost);
}

/** A log that was written since would be played into the older database. */
function hasNewerLog(
  path: GitPath,
  { saved, state: { captured } }: { saved: Map<GitPath, FileEntry>; state: Recovering },
): boolean {
  const [, ...logs] = databaseOf(path);
  return !isDatabaseLog(path) &&
    logs.some((log) => !saved.has(log) && exists(locate(captured.root, log)));
}

/** Finds, for a lost file, the folder that has its name now, or the file that has one of its folders'. */
async function findObstacles(
  paths: GitPath[],
  { captured: { root, job }, wishes }: Recovering,
): Promise<(path: GitPath) => GitPath | undefined> {
  const above = (path: GitPath) =>
    isAbsolutePath(path) ? [] : foldersOf(path).slice(1).map((folder) => folder.slice(0, -1));
  const found = await job.files.inspect(new Set(paths.flatMap((path) => [...above(path), path])));
  const going = wishes.files.entries().filter(([, file]) => !file).map(([path]) => path).toArray();
  const isFilled = (path: GitPath) =>
    found.get(path)?.kind === "folder" && listNames(locate(root, path)).length > 0 &&
    !going.some((one) => one.startsWith(`${path}/`));
  return (path) =>
    above(path).find((one) => found.get(one)?.kind === "file" && !going.includes(one)) ??
      (isFilled(path) ? path : undefined);
}

/** The path with its `taken` part renamed: `plan.md` to `plan.recovered.md`, with a number if need be. */
function besideName(
  path: GitPath,
  { taken, state }: { taken: GitPath; state: Recovering },
): GitPath {
  const { captured: { root }, wishes, privateFiles, besidePlaces } = state;
  for (let number = 1;; number++) {
    const renamed = taken.replace(
      /(?<=[^/])(\.[^./]+)?$/,
      (ending) => `.recovered${number > 1 ? `-${number}` : ""}${ending}`,
    );
    const name = renamed + path.slice(taken.length);
    const isInCopy = foldersOf(name).some((folder) => besidePlaces.has(folder.slice(0, -1)));
    if (isInCopy || besidePlaces.has(`${name}/`)) continue;
    if (!exists(locate(root, renamed)) && !wishes.files.has(name) && !privateFiles.has(name)) {
      for (const place of [...foldersOf(name).slice(1), name]) besidePlaces.add(place);
      return name;
    }
  }
}
