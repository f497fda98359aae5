// Deno cannot name a file, or read a link, that is not UTF-8. Git can.
import { foldersOf, type GitPath } from "../git/git_path.ts";
import { readEntries, setEntries, updatePaths } from "../git/index_file.ts";
import { EMPTY_BLOB, type Entry, rawDiff, readObjects } from "../git/objects.ts";
import type { ObjectFormat } from "../git/repository.ts";
import type { Scratch } from "../store/scratch.ts";
import type { Transaction } from "../store/transaction.ts";

/** The size of each of the files that exists. Nothing is stored. */
export async function measureThroughGit(
  paths: GitPath[],
  { root, scratch }: { root: string; scratch: Scratch },
): Promise<Map<GitPath, number>> {
  const sizes = new Map<GitPath, number>();
  // One index cannot hold both `a` and `a/b`; paths of one depth never clash.
  for (const group of Map.groupBy(paths, (path) => foldersOf(path).length).values()) {
    const git = scratch.inFolder("sha1", root);
    await setEntries(git, group.map((path) => [path, { mode: "100644", oid: EMPTY_BLOB.sha1 }]));
    const gone = (await rawDiff(git, ["diff-files"])).filter(({ to }) => !to).map(({ path }) =>
      path
    );
    await updatePaths(git, { flags: ["--force-remove"], paths: gone });
    await updatePaths(git, {
      flags: ["--info-only"],
      paths: new Set(group).difference(new Set(gone)),
    });
    const listing = await git.bytes(["ls-files", "-z", "--debug"]);
    for (const [, path, size] of listing.matchAll(/([^\0]+)\0(?:.*\n){4} {2}size: (\d+).*\n/g)) {
      sizes.set(path!, Number(size));
    }
  }
  return sizes;
}

/** Stores files byte for byte. One that has vanished is left out. */
export async function storeThroughGit(
  paths: GitPath[],
  { root, format, transaction }: { root: string; format: ObjectFormat; transaction: Transaction },
): Promise<Map<GitPath, Entry>> {
  const git = transaction.inFolder(format, root);
  await updatePaths(git, { flags: ["--add", "--remove", "--replace"], paths });
  const entries = await readEntries(git);
  for await (const [, bytes] of readObjects(git, Array.from(entries.values(), ({ oid }) => oid))) {
    await transaction.addBytes(format, bytes);
  }
  return entries;
}
