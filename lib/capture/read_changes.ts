import { asLines, byPath, type GitPath, outside } from "../git/git_path.ts";
import { asFile, describeObjects, SYMLINK } from "../git/objects.ts";
import { isEnabled, type ObjectFormat, type Repository } from "../git/repository.ts";
import { type Change, type FileEntry, locate, type Skip } from "../snapshot/snapshot.ts";
import { exists } from "../system/files.ts";
import { isFile, isForbiddenName } from "./file_reader.ts";
import type { Findings } from "./find_changes.ts";
import type { Found } from "./inspect_files.ts";
import type { Job } from "./job.ts";
import { NEVER_SAVED } from "./budget.ts";

/** Which repository's files are read. */
export interface Source {
  job: Job;
  prefix: GitPath;
  format: ObjectFormat;
  repository: Repository | undefined;
}

/** Stores the bytes of what was found, within the budget, and adds the rest to its `skipped`. */
export async function readChanges(findings: Findings, source: Source): Promise<Change[]> {
  const { changes, toRead } = findings;
  const { job: { root, budget, files }, prefix, format, repository } = source;
  const isNew = (path: GitPath) => !changes.get(path)!.base;
  skip(
    findings,
    [...toRead.keys()].flatMap((path) => {
      if (budget.isNeverSaved(prefix + path)) return { path, reason: NEVER_SAVED };
      return isForbiddenName(path) ? { path, reason: "git does not allow this name" } : [];
    }),
  );
  skip(findings, budget.excessFiles([...toRead.keys()].filter(isNew)));

  const found = await files.inspect(toRead.keys().map((path) => prefix + path));
  const sizes = new Map<GitPath, number>();
  for (const [path, ifMissing] of toRead) {
    const what = found.get(prefix + path);
    if (what && what.kind !== "folder") sizes.set(path, what.kind === "file" ? what.size : 0);
    else {
      toRead.delete(path);
      changes.get(path)!.disk = ifMissing;
      // Git does not list a repository that has taken the place of a tracked file.
      if (what && exists(`${locate(root, prefix + path)}/.git`)) findings.nested.add(`${path}/`);
    }
  }
  skip(findings, budget.takeFiles(sizes, isNew));

  const wanted = new Map<GitPath, Found>();
  for (const path of toRead.keys()) wanted.set(prefix + path, found.get(prefix + path)!);
  const readings = await files.read(wanted, format);
  for (const [path, ifMissing] of toRead) {
    const [change, reading] = [changes.get(path)!, readings.get(prefix + path)!];
    if (isFile(reading)) change.disk = asGitSeesIt(reading, { change, repository });
    else if (reading === "absent") change.disk = ifMissing;
    else findings.skipped.push({ path, ...reading });
  }
  if (repository) await storeStaged(findings, { ...source, repository });
  return [...changes.values()]
    .filter(({ base, staged, disk }) =>
      staged || typeof disk === "object" || (disk === "absent" && base)
    )
    .sort(byPath);
}

/** Takes the mode from the index where the repository says that the file system cannot be trusted. */
export function asGitSeesIt(
  entry: FileEntry,
  { change, repository }: { change: Change; repository: Repository | undefined },
): FileEntry {
  if (entry.mode === SYMLINK || !repository) return entry;
  const tracked = asFile(change.staged?.[0] ?? change.base)?.mode;
  if (tracked === entry.mode) return entry;
  if (tracked === SYMLINK && isEnabled(repository, "core.symlinks") === false) {
    return { mode: SYMLINK, oid: entry.oid };
  }
  if (isEnabled(repository, "core.filemode") !== false) return entry;
  return { ...entry, mode: tracked === "100755" ? tracked : "100644" };
}

/** Leaves files unread. A new one in a skipped folder is forgotten altogether. */
function skip(findings: Findings, skipped: Skip[]): void {
  if (skipped.length === 0) return;
  const { changes, toRead } = findings;
  const byName = new Set(skipped.map(({ path }) => path));
  const isWanted = outside(byName);
  for (const path of toRead.keys()) {
    if (byName.has(path)) toRead.delete(path);
    else if (!changes.get(path)!.base && !isWanted(path)) {
      toRead.delete(path);
      changes.delete(path);
    }
  }
  findings.skipped = findings.skipped.concat(skipped);
}

/** Copies staged blobs that no file on disk matches; the project's `gc` may remove its own. */
async function storeStaged(findings: Findings, source: Source & { repository: Repository }) {
  const { job: { transaction, budget }, prefix, format, repository } = source;
  const lacking = ({ staged = [] }: Change) =>
    staged.flatMap((entry) => asFile(entry)?.oid ?? []).filter((oid) =>
      !transaction.stored.has(oid)
    );
  const needy = [...findings.changes.values()].filter((change) =>
    change.staged && lacking(change).length > 0
  );
  if (needy.length === 0) return;
  const reader = transaction.reader(format, [`${repository.commonDir}/objects`]);
  const objects = await describeObjects(reader, needy.flatMap(lacking));
  const alreadySkipped = new Set(findings.skipped.map(({ path }) => path));
  for (const change of needy) {
    const reason = budget.isNeverSaved(prefix + change.path) ? NEVER_SAVED : lacking(change)
      .map((oid) => objects.get(oid)?.size)
      .map((size) => size === undefined ? "not in this clone" : budget.refuseFile(size))
      .find(Boolean);
    if (!reason) continue;
    change.staged = undefined;
    if (alreadySkipped.has(change.path)) continue;
    findings.skipped.push({ path: change.path, reason: `its staged content is ${reason}` });
  }
  const oids = new Set(needy.flatMap(lacking));
  if (oids.size === 0) return;
  const folder = transaction.pendingObjects(format);
  await reader.with({ env: { GIT_OBJECT_DIRECTORY: folder } })
    .run(["pack-objects", "--quiet", "--window=0", `${folder}/pack/pack`], {
      input: asLines(oids),
    });
  for (const oid of oids) transaction.stored.add(oid);
}
