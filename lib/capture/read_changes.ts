import { asLines, displayPath, type GitPath, outside } from "../git/git_path.ts";
import { readEntries, updatePaths } from "../git/index_file.ts";
import { asFile, describeObjects, type Entry, SYMLINK } from "../git/objects.ts";
import { isEnabled, type ObjectFormat, type Repository } from "../git/repository.ts";
import { exists } from "../system/files.ts";
import type { Budget } from "./budget.ts";
import type { Findings } from "./find_changes.ts";
import { type Found, inspectFiles } from "./inspect_files.ts";
import type { Change, FileEntry } from "../snapshot/snapshot.ts";
import { blobFile } from "../store/store.ts";
import type { Workbench } from "../store/workbench.ts";

/** Where files are read from and to. */
export interface Source {
  root: string;
  format: ObjectFormat;
  repository: Repository | undefined;
  bench: Workbench;
  budget: Budget;
}

const UNSAVABLE = { special: "not a regular file", unreadable: "cannot be read" };

/** Stores the bytes of what was found, within the budget, and adds the rest to its `skipped`. */
export async function readChanges(findings: Findings, source: Source): Promise<Change[]> {
  const { changes, toRead } = findings;
  const { root, budget, repository } = source;
  const isNew = (path: GitPath) => !changes.get(path)!.base && !changes.get(path)!.pinned;
  const skip = (skipped: Findings["skipped"]) => {
    const wanted = outside(skipped.map(({ path }) => path));
    const byName = new Set(skipped.map(({ path }) => path));
    for (const path of toRead.keys()) {
      if (!byName.has(path) && (!isNew(path) || wanted(path))) continue;
      toRead.delete(path);
      if (!byName.has(path)) changes.delete(path);
    }
    findings.skipped = findings.skipped.concat(skipped);
  };

  skip(budget.excessFiles([...toRead.keys()].filter(isNew)));
  const found = await inspectFiles(toRead.keys(), source);
  const sizes = new Map<GitPath, number>();
  const pinned = new Map<GitPath, number>();
  for (const [path, ifMissing] of toRead) {
    const what = found.get(path);
    const change = changes.get(path)!;
    if (what?.kind === "file") {
      (change.pinned ? pinned : sizes).set(path, what.size);
      continue;
    }
    toRead.delete(path);
    if (what && what.kind !== "folder") {
      findings.skipped.push({ path, reason: UNSAVABLE[what.kind] });
    } else if (ifMissing === "deleted") change.file = null;
    // Git does not list a repository that has taken the place of a tracked file.
    if (what && exists(`${root}/${displayPath(path)}/.git`)) findings.nested.add(`${path}/`);
  }
  skip(budget.takeFiles(sizes, isNew));
  for (const [path, size] of pinned) {
    const reason = budget.refuseFile(size);
    // A tracked file that git calls unchanged is safe in its commit.
    if (reason && !changes.get(path)!.base) findings.skipped.push({ path, reason });
    if (reason) toRead.delete(path);
  }

  const stored = await storeFiles(toRead.keys(), source);
  for (const path of toRead.keys()) {
    const change = changes.get(path)!;
    const entry = stored.get(path);
    if (entry) change.file = asGitSeesIt(entry, { change, found: found.get(path)!, repository });
    else if (!exists(`${root}/${displayPath(path)}`)) change.file = null;
    else findings.skipped.push({ path, reason: "git does not allow this name" });
  }
  if (repository) await storeStaged(findings, { ...source, repository });
  return [...changes.values()]
    .filter(({ base, staged, file }) => staged || file || (file === null && base))
    .sort((a, b) => a.path < b.path ? -1 : 1);
}

/** Stores files byte for byte. One that has vanished is left out. */
export async function storeFiles(
  paths: Iterable<GitPath>,
  { root, format, bench }: Pick<Source, "root" | "format" | "bench">,
): Promise<Map<GitPath, Entry>> {
  const all = [...paths];
  if (all.length === 0) return new Map();
  const git = bench.inFolder(format, root);
  await updatePaths(git, { flags: ["--add", "--remove", "--replace"], paths: all });
  return await readEntries(git);
}

/** Takes the mode from the index where the repository says that the file system cannot be trusted. */
function asGitSeesIt(
  entry: Entry,
  { change, found, repository }: { change: Change; found: Found; repository?: Repository },
): FileEntry {
  const tracked = asFile(change.staged?.[0] ?? change.base)?.mode;
  const lacks = (feature: string) => repository && isEnabled(repository, feature) === false;
  if (entry.mode === SYMLINK) return entry;
  if (tracked === SYMLINK && lacks("core.symlinks")) return { ...entry, mode: SYMLINK };
  if (lacks("core.filemode")) return { ...entry, mode: tracked === "100755" ? tracked : "100644" };
  return { ...entry, permissions: found.kind === "file" ? found.permissions : undefined };
}

/** Copies staged blobs that no file on disk matches; the project's `gc` may remove its own. */
async function storeStaged(findings: Findings, source: Source & { repository: Repository }) {
  const { format, bench, budget, repository } = source;
  const lacking = ({ staged = [] }: Change) =>
    staged.flatMap((entry) => asFile(entry)?.oid ?? [])
      .filter((oid) => !bench.holds(blobFile(format, oid)));
  const needy = [...findings.changes.values()].filter((change) => lacking(change).length > 0);
  if (needy.length === 0) return;
  const reader = bench.reader(format, [`${repository.commonDir}/objects`]);
  const objects = await describeObjects(reader, needy.flatMap(lacking));
  const alreadySkipped = new Set(findings.skipped.map(({ path }) => path));
  for (const change of needy) {
    const sizes = lacking(change).map((oid) => objects.get(oid)?.size);
    const reason = sizes
      .map((size) => size === undefined ? "not in this clone" : budget.refuseFile(size))
      .find(Boolean);
    if (!reason) continue;
    change.staged = undefined;
    if (alreadySkipped.has(change.path)) continue;
    findings.skipped.push({ path: change.path, reason: `its staged content is ${reason}` });
  }
  const input = asLines(new Set(needy.flatMap(lacking)));
  const pack = reader.stream(["pack-objects", "--stdout", "--quiet", "--window=0"], { input });
  await bench.writer(format).run(["unpack-objects", "-q"], { input: pack });
}
