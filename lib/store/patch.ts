import type { Git } from "../git/git.ts";
import { type GitPath, quotePath } from "../git/git_path.ts";
import { setEntries } from "../git/index_file.ts";
import { asFile, describeObjects, type Difference, type Entry } from "../git/objects.ts";
import type { ObjectFormat } from "../git/repository.ts";
import { binaryPatch } from "../git/binary_patch.ts";
import { isFileChanged, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import type { Workbench } from "./workbench.ts";

/** Lines added and removed; absent for a binary or very large file. */
export type LineCounts = Map<GitPath, { added: number; removed: number }>;

/** A set of differences, ready to be shown. */
export interface Patch {
  /** The patch, whatever the user's diff settings. With `binary`, `git apply` takes it. */
  stream(options: { binary: boolean }): AsyncGenerator<Uint8Array>;
  /** Changes of line end alone are not counted, or a CRLF checkout would show every line. */
  countLines(): Promise<LineCounts>;
}

/** Above this, git's line diff could take more memory than a worker may. */
const MAX_DIFFED_SIZE = 2 * 2 ** 20;

/** How a repository's files differ from its HEAD. */
export function fileDifferences({ changes }: RepositorySnapshot): Difference[] {
  return changes.filter(isFileChanged)
    .map(({ path, base, file }) => ({ path, from: asFile(base), to: asFile(file) }));
}

/** Prepares a patch from trees of the changed paths alone, so its cost follows the change. */
export async function preparePatch(
  differences: Difference[],
  options: { bench: Workbench; format: ObjectFormat; objectFolders: string[] },
): Promise<Patch> {
  const { bench, format, objectFolders } = options;
  const git = bench.reader(format, objectFolders).with({
    config: { "core.bigFileThreshold": "2m" },
  });
  const oids = differences.flatMap(({ from, to }) => [from?.oid ?? [], to?.oid ?? []].flat());
  const objects = await describeObjects(git, oids);
  // A partial clone can lack the old content; the streamed form does not need it.
  const sizeOf = (entry?: Entry) => entry ? objects.get(entry.oid)?.size ?? Infinity : 0;
  const { small = [], large = [] } = Object.groupBy(
    differences,
    ({ from, to }) => Math.max(sizeOf(from), sizeOf(to)) > MAX_DIFFED_SIZE ? "large" : "small",
  );
  const treeOf = (side: "from" | "to") =>
    writeTree(bench.withIndex(bench.writer(format)), { differences: small, side });
  const trees = small.length > 0 ? await Promise.all([treeOf("from"), treeOf("to")]) : undefined;
  return {
    async *stream({ binary }) {
      const form = binary ? ["--binary", "--full-index"] : [];
      if (trees) yield* git.stream(["diff-tree", "-p", ...form, ...trees]);
      for (const difference of large) {
        if (binary) yield* binaryPatch(difference, { git, size: sizeOf(difference.to) });
        else yield largeFileNotice(difference.path);
      }
    },
    async countLines() {
      const args = ["diff-tree", "-r", "--numstat", "-z", "--ignore-cr-at-eol"];
      const records = trees ? await git.records([...args, ...trees]) : [];
      return new Map(records.flatMap((record) => {
        const [, added, removed, path] = /^(\d+)\t(\d+)\t(.*)/s.exec(record) ?? [];
        return path ? [[path, { added: Number(added), removed: Number(removed) }]] : [];
      }));
    },
  };
}

function largeFileNotice(path: GitPath): Uint8Array {
  return new TextEncoder().encode(`Large file ${quotePath(path)} differs\n`);
}

async function writeTree(
  git: Git,
  { differences, side }: { differences: Difference[]; side: "from" | "to" },
): Promise<string> {
  const entries = differences.flatMap(({ path, [side]: entry }) =>
    entry ? [[path, entry] as const] : []
  );
  await setEntries(git, entries);
  // These trees are thrown away, so they need not reach the disk.
  return await git.with({ config: { "core.fsync": "none" } }).text(["write-tree", "--missing-ok"]);
}
