import { exactSpelling } from "../system/spelling.ts";
import { join } from "node:path";
import { foldersOf, type GitPath, nativePath } from "../git/git_path.ts";
import { setEntries, updatePaths } from "../git/index_file.ts";
import { EMPTY_BLOB, rawDiff } from "../git/objects.ts";
import { ifExists } from "../system/files.ts";
import { IS_WINDOWS } from "../system/home.ts";
import type { Workbench } from "../store/workbench.ts";

/** What is at a path. A link counts as a file. */
export type Found =
  | { kind: "file"; size: number; permissions?: number }
  | { kind: "folder" | "special" | "unreadable" };

/** Looks at paths without following links. One that is missing, or beyond a link, is left out,
 * and with `exactly` so is one that the disk spells otherwise. */
export async function inspectFiles(
  paths: Iterable<GitPath>,
  { root, bench, exactly }: { root: string; bench: Workbench; exactly?: boolean },
): Promise<Map<GitPath, Found>> {
  const found = new Map<GitPath, Found>();
  const folders = new Map<GitPath, Found | undefined>([["", { kind: "folder" }]]);
  const isRealFolder = (folder: GitPath) =>
    folders.getOrInsertComputed(folder, () => inspect(join(root, nativePath(folder.slice(0, -1))!)))
      ?.kind === "folder";
  const foreign: GitPath[] = [];
  const isExact = exactSpelling(root);
  for (const path of paths) {
    const native = nativePath(path);
    if (native === undefined) foreign.push(path);
    else if (foldersOf(path).every(isRealFolder)) {
      const what = inspect(`${root}/${native}`);
      if (what && (!exactly || isExact(native))) found.set(path, what);
    }
  }
  // One index cannot hold both `a` and `a/b`; paths of one depth never clash.
  for (const group of Map.groupBy(foreign, (path) => foldersOf(path).length).values()) {
    for (const [path, size] of await measureThroughGit(group, { root, bench })) {
      found.set(path, { kind: "file", size });
    }
  }
  return found;
}

function inspect(path: string): Found | undefined {
  try {
    const info = ifExists(() => Deno.lstatSync(path));
    if (!info) return;
    if (info.isDirectory) return { kind: "folder" };
    if (info.isSymlink) return { kind: "file", size: info.size };
    if (!info.isFile) return { kind: "special" };
    if (IS_WINDOWS) return { kind: "file", size: info.size };
    // One unreadable file would fail git's whole batch. Only opening it tells.
    if ((info.mode! & 0o444) !== 0o444) Deno.openSync(path).close();
    return { kind: "file", size: info.size, permissions: info.mode! & 0o777 };
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    return { kind: "unreadable" };
  }
}

/** Deno cannot name a file that is not UTF-8, so git finds and measures those, storing nothing. */
async function measureThroughGit(
  paths: GitPath[],
  { root, bench }: { root: string; bench: Workbench },
): Promise<[GitPath, number][]> {
  const git = bench.inFolder("sha1", root);
  await setEntries(git, paths.map((path) => [path, { mode: "100644", oid: EMPTY_BLOB.sha1 }]));
  const gone = (await rawDiff(git, ["diff-files"])).filter(({ to }) => !to).map(({ path }) => path);
  await updatePaths(git, { flags: ["--force-remove"], paths: gone });
  const present = new Set(paths).difference(new Set(gone));
  await updatePaths(git, { flags: ["--info-only"], paths: present });
  const listing = (await git.run(["ls-files", "-z", "--debug"])).stdout.toString("latin1");
  const entries = listing.matchAll(/([^\0]+)\0(?:.*\n){4} {2}size: (\d+).*\n/g);
  return Array.from(entries, ([, path, size]) => [path!, Number(size)]);
}
