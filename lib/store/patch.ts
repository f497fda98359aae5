import type { Git } from "../git/git.ts";
import { type GitPath, quotePath } from "../git/git_path.ts";
import { asFile, describeObjects, type Difference, type Entry } from "../git/objects.ts";
import { PackWriter } from "../git/pack_writer.ts";
import type { ObjectFormat } from "../git/repository.ts";
import { writeTree } from "../git/write_tree.ts";
import { fileOf, isFileChanged, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import { encode } from "../system/bytes.ts";
import { noteSpentWork } from "../system/garbage.ts";
import type { Scratch } from "./scratch.ts";

/** Lines added and removed; absent for a binary or very large file. */
export type LineCounts = Map<GitPath, { added: number; removed: number }>;

/** A set of differences, ready to be shown. */
export interface Patch {
  /** The patch, whatever the user's diff settings. With `binary`, `git apply` takes it. */
  stream(options: { binary: boolean }): AsyncGenerator<Uint8Array>;
  /** Changes of line end alone are not counted, or a CRLF checkout would show every line. */
  countLines(): Promise<LineCounts>;
  /** The paths in which the number of times that a text stands has changed. */
  search(text: string): Promise<GitPath[]>;
}

/** Where the content of a patch is. */
export interface PatchSource {
  scratch: Scratch;
  format: ObjectFormat;
  /** Object folders besides the store's. */
  objectFolders: readonly string[];
}

/** Above this, git's line diff could take more memory than a worker may. */
export const MAX_DIFFED_SIZE = 2 * 2 ** 20;

/** How a repository's files differ from its HEAD. */
export function fileDifferences({ changes }: RepositorySnapshot): Difference[] {
  return changes.filter(isFileChanged)
    .map((change) => ({ path: change.path, from: asFile(change.base), to: fileOf(change) }));
}

/** Prepares a patch from trees of the changed paths alone, so its cost follows the change. */
export async function preparePatch(differences: Difference[], source: PatchSource): Promise<Patch> {
  const { scratch, format, objectFolders } = source;
  noteSpentWork(differences.length);
  const plain = scratch.reader(format, objectFolders);
  const oids = differences.flatMap(({ from, to }) => [from?.oid ?? [], to?.oid ?? []].flat());
  // Nearly always no file is large, so the trees are written while git is asked.
  const [objects, ofAll] = await Promise.all([
    describeObjects(plain, oids),
    asTrees(differences, source),
  ]);
  // A partial clone can lack the old content; the streamed form does not need it.
  const sizeOf = (entry?: Entry) => entry ? objects.get(entry.oid)?.size ?? Infinity : 0;
  const { small = [], large = [] } = Object.groupBy(
    differences,
    ({ from, to }) => Math.max(sizeOf(from), sizeOf(to)) > MAX_DIFFED_SIZE ? "large" : "small",
  );
  const compared = large.length === 0 ? ofAll : await asTrees(small, source);
  const list = async (flags: string[]) =>
    await compared?.git.records(["diff-tree", "-r", "-z", ...flags, ...compared.trees]) ?? [];
  return {
    async *stream({ binary }) {
      const form = binary ? ["--binary", "--full-index"] : [];
      if (compared) yield* compared.git.stream(["diff-tree", "-p", ...form, ...compared.trees]);
      for (const difference of large) {
        if (binary) {
          const { binaryPatch } = await import("../git/binary_patch.ts");
          yield* binaryPatch(difference, { git: plain, size: sizeOf(difference.to) });
        } else yield encode(`Large file ${quotePath(difference.path)} differs\n`);
      }
    },
    async countLines() {
      return new Map((await list(["--numstat", "--ignore-cr-at-eol"])).flatMap((record) => {
        const [, added, removed, path] = /^(\d+)\t(\d+)\t(.*)/s.exec(record) ?? [];
        return path ? [[path, { added: Number(added), removed: Number(removed) }]] : [];
      }));
    },
    search: (text) => list(["--name-only", `-S${text}`]),
  };
}

async function asTrees(
  differences: Difference[],
  { scratch, format, objectFolders }: PatchSource,
): Promise<{ git: Git; trees: string[] } | undefined> {
  if (differences.length === 0) return;
  const folder = scratch.objectFolder();
  using pack = new PackWriter(`${folder}/pack/trees`, format);
  const trees = [];
  for (const side of ["from", "to"] as const) {
    const entries = differences.flatMap(({ path, [side]: entry }) =>
      entry ? [{ mode: entry.mode, oid: entry.oid, path }] : []
    );
    trees.push(await writeTree(pack, { entries }));
  }
  await pack.finish();
  return { git: scratch.reader(format, [folder, ...objectFolders]), trees };
}
