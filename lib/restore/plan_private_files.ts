import type { Capture } from "../capture/capture.ts";
import { databaseOf, isDatabaseLog } from "../capture/databases.ts";
import { foldersOf, type GitPath } from "../git/git_path.ts";
import { sameEntry } from "../git/objects.ts";
import { type FileEntry, privateFiles } from "../snapshot/snapshot.ts";
import { isAbsolutePath } from "../system/home.ts";
import { findReadOnly } from "./guard_files.ts";
import type { FileEdit, FilePlan } from "./plan_types.ts";

/** Decides which private files to write or delete. Those that cannot be are added to `files.blocked`. */
export async function planPrivateFiles(
  wanted: ReadonlyMap<GitPath, FileEntry | undefined>,
  { captured, files }: { captured: Capture; files: FilePlan },
): Promise<Map<GitPath, FileEdit>> {
  const steps = new Map<GitPath, FileEdit>();
  const held = privateFiles(captured.snapshot);
  const wayTo = (path: GitPath) =>
    isAbsolutePath(path) ? [] : foldersOf(path).slice(1).map((folder) => folder.slice(0, -1));
  const found = await captured.job.files.inspect(
    new Set([...wanted.keys()].flatMap((path) => [path, ...wayTo(path)])),
  );
  const willBeFile = (path: GitPath) =>
    files.steps.has(path)
      ? Boolean(files.steps.get(path)!.to)
      : (found.get(path)?.kind ?? "folder") !== "folder";
  const readOnly = new Set(findReadOnly(wanted.keys(), captured.root));
  for (const [path, to] of wanted) {
    const isDeleted = files.steps.has(path) && !files.steps.get(path)!.to;
    if (files.steps.has(path) && !isDeleted) continue;
    const from = isDeleted ? undefined : held.get(path);
    if (sameEntry(from, to) && from?.permissions === to?.permissions) continue;
    const isInTheWay = (!from && !isDeleted && found.has(path)) || wayTo(path).some(willBeFile);
    if (isInTheWay) {
      files.blocked.push({ path, reason: "something that cannot be saved first is in its place" });
    } else if (readOnly.has(path)) files.blocked.push({ path, reason: "its folder is read-only" });
    else steps.set(path, { path, from, to });
  }
  return steps;
}

/**
 * Some of the `saved` files, with each database's logs as they were at the same moment. A log that
 * was not there then has to go, or it would be played into the older database.
 */
export function withTheirLogs(
  paths: Iterable<GitPath>,
  saved: ReadonlyMap<GitPath, FileEntry>,
): Map<GitPath, FileEntry | undefined> {
  const isOnItsOwn = (path: GitPath) => !isDatabaseLog(path) || !saved.has(databaseOf(path)[0]!);
  const all = [...paths].filter(isOnItsOwn).flatMap((path) =>
    isDatabaseLog(path) ? [path] : databaseOf(path)
  );
  return new Map(all.map((path) => [path, saved.get(path)]));
}
