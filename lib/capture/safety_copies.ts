// Before a file is overwritten its very bytes are held, even where git calls it unchanged.
import { byPath, type GitPath } from "../git/git_path.ts";
import { isEnabled, type ObjectFormat } from "../git/repository.ts";
import { keyedByPath } from "../snapshot/path_state.ts";
import {
  type Change,
  partAt,
  partHolding,
  privateFiles,
  type RepositorySnapshot,
  type Skip,
  type Snapshot,
} from "../snapshot/snapshot.ts";
import { NEVER_SAVED } from "./budget.ts";
import type { Capture } from "./capture.ts";
import { isFile } from "./file_reader.ts";
import type { Found } from "./inspect_files.ts";
import { indexEntries } from "./private_index.ts";
import { asGitSeesIt } from "./read_changes.ts";

/** Which files to hold: as part of their repository, or as private files. */
export interface Wanted {
  paths?: Iterable<GitPath> | undefined;
  privatePaths?: Iterable<GitPath> | undefined;
  /** A checkpoint. What it knows of the commit that is checked out spares listing the index. */
  saved?: Snapshot | undefined;
}

interface Place {
  captured: Capture;
  part: RepositorySnapshot;
  saved: Snapshot | undefined;
}

/** The capture with those of the files that exist held too, or else listed as skipped. */
export async function withSafetyCopies(
  captured: Capture,
  { paths = [], privatePaths = [], saved }: Wanted,
): Promise<Capture> {
  const { snapshot, job } = captured;
  const skipped = [...snapshot.skipped];
  const refused = new Set(skipped.map(({ path }) => path));
  const wanted = Map.groupBy(
    new Set(paths).difference(refused),
    (path) => partHolding(snapshot, path),
  );
  const [top, ...nested] = await Array.fromAsync(snapshot.repositories, async (part) => {
    const own = wanted.get(part)?.map((path) => path.slice(part.prefix.length));
    return own
      ? { ...part, changes: await withCopies(own, { captured, part, skipped, saved }) }
      : part;
  });
  const held = privateFiles(snapshot);
  // A large one may be held as it was some minutes ago, so all are read again.
  const found = await job.files.inspect(privatePaths);
  for (const path of found.keys()) held.delete(path);
  for (const [path, file] of await read(found, { captured, format: "sha1", skipped })) {
    held.set(path, file);
  }
  await job.transaction.flush();
  const files = Array.from(held, ([path, file]) => ({ path, file })).sort(byPath);
  return {
    ...captured,
    snapshot: { ...snapshot, repositories: [top!, ...nested], private: files, skipped },
  };
}

async function withCopies(
  paths: GitPath[],
  { captured, part, skipped, saved }: Place & { skipped: Skip[] },
): Promise<Change[]> {
  const { prefix, format } = part;
  const repository = captured.repositories.get(prefix);
  const changes = keyedByPath(part.changes);
  const unread = paths.filter((path) => (changes.get(path)?.disk ?? "unread") === "unread");
  const inspect = (some: GitPath[], exactly: boolean) =>
    captured.job.files.inspect(some.map((path) => prefix + path), { exactly });
  const found = await inspect(unread, false);
  const present = unread.filter((path) => found.get(prefix + path)?.kind === "file");
  const tracked = await entriesOf(present.filter((path) => !changes.has(path)), {
    captured,
    part,
    saved,
  });
  // Any other name may be only the disk's way to a file that git knows by another spelling.
  const doubtful = present.filter((path) => !tracked.has(path));
  const exact = await inspect(doubtful, true);
  for (const path of doubtful) if (!exact.has(prefix + path)) found.delete(prefix + path);
  const files = await read(found, { captured, format, skipped });
  for (const [fromTop, file] of files) {
    const path = fromTop.slice(prefix.length);
    const { entry: base, tag } = tracked.get(path) ?? {};
    const flag = tag === "h"
      ? "assume-unchanged"
      : /s/i.test(tag ?? "")
      ? "skip-worktree"
      : undefined;
    const change: Change = {
      path,
      base,
      flag,
      disk: "unread",
      ...changes.get(path),
      safetyCopy: true,
    };
    changes.set(path, { ...change, disk: asGitSeesIt(file, { change, repository }) });
  }
  // A tracked file that git calls unchanged is safe in its commit.
  const isSafe = ({ path }: Skip) =>
    path.startsWith(prefix) && tracked.has(path.slice(prefix.length));
  skipped.splice(0, Infinity, ...skipped.filter((skip) => !isSafe(skip)));
  return [...changes.values()].sort(byPath);
}

/** The index's entries for paths that git calls unchanged, which are HEAD's. */
async function entriesOf(
  paths: GitPath[],
  { captured, part: { prefix, head }, saved }: Place,
): ReturnType<typeof indexEntries> {
  const repository = captured.repositories.get(prefix);
  if (!repository) return new Map();
  const then = saved && partAt(saved, prefix);
  const known = keyedByPath(then?.git && then.head === head ? then.changes : []);
  const hasMarks = captured.hidesFiles.has(prefix) || isEnabled(repository, "core.sparsecheckout");
  if (hasMarks || !paths.every((path) => known.get(path)?.base)) {
    return await indexEntries(repository.git, new Set(paths));
  }
  return new Map(paths.map((path) => [path, { entry: known.get(path)!.base!, tag: "H" }]));
}

async function read(
  found: Map<GitPath, Found>,
  { captured: { job }, format, skipped }: {
    captured: Capture;
    format: ObjectFormat;
    skipped: Skip[];
  },
) {
  const fitting = [...found].filter(([path, what]) => {
    const size = what.kind === "file" ? what.size : 0;
    const reason = job.budget.isNeverSaved(path) ? NEVER_SAVED : job.budget.refuseFile(size);
    return !reason || void skipped.push({ path, reason });
  });
  return [...await job.files.read(new Map(fitting), format)].flatMap(([path, reading]) => {
    if (isFile(reading)) return [[path, reading] as const];
    if (reading !== "absent") skipped.push({ path, ...reading });
    return [];
  });
}
