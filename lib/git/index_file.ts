import type { Git, RunOptions } from "./git.ts";
import { type GitPath, nulTerminated } from "./git_path.ts";
import { type Entry, NULL_OID } from "./objects.ts";
import type { ObjectFormat } from "./repository.ts";

/** An entry of an index; stages 1 to 3 are the sides of a conflict. */
export interface IndexEntry extends Entry {
  stage?: number | undefined;
}

/** The entry that makes {@linkcode setEntries} remove a path. */
export function removalEntry(format: ObjectFormat): IndexEntry {
  return { mode: "0", oid: NULL_OID[format] };
}

/** Sets index entries in order, without reading their objects. */
export async function setEntries(
  git: Git,
  entries: Iterable<readonly [GitPath, IndexEntry]>,
  options: RunOptions = {},
): Promise<void> {
  const input = nulTerminated(
    Array.from(entries, ([path, { mode, oid, stage }]) => `${mode} ${oid} ${stage ?? 0}\t${path}`),
  );
  if (input) await git.run(["update-index", "-z", "--index-info"], { ...options, input });
}

/** Runs `update-index` with the flags on the paths, if there are any. */
export async function updatePaths(
  git: Git,
  { flags, paths, ...options }: { flags: string[]; paths: Iterable<GitPath> } & RunOptions,
): Promise<void> {
  const input = nulTerminated(paths);
  if (input) await git.run(["update-index", ...flags, "-z", "--stdin"], { ...options, input });
}

/** Every entry of a small index without conflicts. */
export async function readEntries(git: Git): Promise<Map<GitPath, Entry>> {
  const records = await git.records(["ls-files", "--stage", "-z"]);
  return new Map(records.map((record) => {
    const tab = record.indexOf("\t");
    const [mode, oid] = record.slice(0, tab).split(" ");
    return [record.slice(tab + 1), { mode: mode!, oid: oid! }];
  }));
}
