import { concat, decode } from "../system/bytes.ts";
import type { Git, RunOptions } from "./git.ts";
import { asLines, type GitPath, refName } from "./git_path.ts";
import type { ObjectFormat } from "./repository.ts";

/** A file, link or submodule in a tree or an index. */
export interface Entry {
  mode: string;
  oid: string;
}

export const SYMLINK = "120000";
export const GITLINK = "160000";

/** Git knows this tree without storing it. */
export const EMPTY_TREE: Record<ObjectFormat, string> = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};

/** The blob of an empty file. */
export const EMPTY_BLOB: Record<ObjectFormat, string> = {
  sha1: "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
  sha256: "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
};

/** The id that stands for no object. */
export const NULL_OID: Record<ObjectFormat, string> = {
  sha1: "0".repeat(40),
  sha256: "0".repeat(64),
};

/** An entry from git's output, where a mode of zeros stands for none. */
export function entryOf(mode: string, oid: string): Entry | undefined {
  if (mode !== "000000") return { mode, oid };
}

/** Whether two entries have the same content and mode, or are both absent. */
export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.oid === b?.oid && a?.mode === b?.mode;
}

/** The entry if it is a file or a link, not a submodule. */
export function asFile<T extends Entry>(entry: T | undefined): T | undefined {
  if (entry && entry.mode !== GITLINK) return entry;
}

/** One path of a comparison. */
export interface Difference<T = Entry> {
  path: GitPath;
  from?: T | undefined;
  to?: T | undefined;
}

/** Runs `diff-tree`, `diff-index` or `diff-files` and parses what it lists. */
export async function rawDiff(
  git: Git,
  [command, ...args]: string[],
  options?: RunOptions,
): Promise<Difference[]> {
  const flags = ["--raw", "-z", "--no-renames", "--ignore-submodules=none"];
  const records = await git.records([command!, ...flags, ...args], options);
  const differences: Difference[] = [];
  for (let at = 0; at < records.length; at += 2) {
    const [fromMode, toMode, fromOid, toOid] = records[at]!.slice(1).split(" ");
    differences.push({
      path: records[at + 1]!,
      from: entryOf(fromMode!, fromOid!),
      to: entryOf(toMode!, toOid!),
    });
  }
  return differences;
}

/** The type and size of each of the objects that exists. */
export async function describeObjects(
  git: Git,
  oids: Iterable<string>,
): Promise<Map<string, { type: string; size: number }>> {
  const input = asLines(new Set(oids));
  const objects = new Map<string, { type: string; size: number }>();
  if (!input) return objects;
  const check = ["cat-file", "--batch-check", "--buffer"];
  for await (const batch of git.batches(check, { input, separator: "\n" })) {
    for (const [, oid, type, size] of batch.matchAll(/^(\w+) (\w+) (\d+)$/gm)) {
      objects.set(oid!, { type: type!, size: Number(size) });
    }
  }
  return objects;
}

/** The content of those of the objects that exist, one at a time and in the order given. */
export async function* readObjects(
  git: Git,
  oids: string[],
): AsyncGenerator<[oid: string, content: Uint8Array]> {
  if (oids.length === 0) return;
  let pending: Uint8Array[] = [];
  let available = 0;
  let needed = 0;
  for await (
    const chunk of git.stream(["cat-file", "--batch", "--buffer"], { input: asLines(oids) })
  ) {
    pending.push(chunk);
    if ((available += chunk.length) < needed) continue;
    let rest = concat(pending);
    for (let start; (start = rest.indexOf(10) + 1) > 0; rest = rest.subarray(needed), needed = 0) {
      const [oid, , size] = decode(rest.subarray(0, start)).split(" ");
      if (size === undefined) {
        needed = start;
        continue;
      }
      needed = start + Number(size) + 1;
      if (rest.length < needed) break;
      yield [oid!, rest.subarray(start, needed - 1)];
    }
    pending = [rest];
    available = rest.length;
  }
}

/** The content of one blob. */
export async function readBlob(git: Git, oid: string): Promise<Uint8Array> {
  return (await git.run(["cat-file", "blob", oid])).stdout;
}

/** Whether `commit` is `descendant` or in its history. */
export function isAncestor(git: Git, [commit, descendant]: [string, string]): Promise<boolean> {
  return git.succeeds(["merge-base", "--is-ancestor", commit, descendant]);
}

/** The refs that match the patterns, by full name. */
export async function readRefs(git: Git, patterns: string[]): Promise<Map<string, string>> {
  const listing = await git.bytes([
    "for-each-ref",
    "--format=%(refname) %(objectname)",
    ...patterns,
  ]);
  return new Map(
    listing.matchAll(/([^ \n]+) (\w+)\n/g).map(([, name, oid]) => [refName(name!), oid!]),
  );
}
