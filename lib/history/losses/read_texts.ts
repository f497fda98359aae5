import { type Git, GitFailure } from "../../git/git.ts";
import { asLines, type GitPath } from "../../git/git_path.ts";
import type { Entry } from "../../git/objects.ts";
import { type BlobSource, readInBatches } from "../../git/read_in_batches.ts";
import { MAX_DIFFED_SIZE } from "../../store/patch.ts";
import type { Text } from "./words.ts";

/** Gives a version's text; one that is absent or not to be had is empty. */
export type Texts = (file: Pick<Entry, "oid"> | undefined) => Text;

/** With more branches and files than this, the rest of the branches are not searched. */
const MOST_LOOKUPS = 20_000;
/** Git too takes a file for binary if there is a NUL among its first so many bytes. */
const BINARY_PROBE = 8000;

/** Yields each item with the texts of its versions, reading a few megabytes at a time. */
export async function* withTexts<T>(
  all: readonly T[],
  source: BlobSource<T>,
): AsyncGenerator<[T, Texts]> {
  const batches = readInBatches(all, { ...source, maxSize: MAX_DIFFED_SIZE });
  for await (const { items, sizeOf, contents } of batches) {
    for (const [oid, content] of contents) {
      if (content.slice(0, BINARY_PROBE).includes("\0")) contents.delete(oid);
    }
    const texts: Texts = (file) => {
      const size = file && sizeOf(file.oid);
      return size === undefined
        ? { size: 0, content: "" }
        : { size, content: contents.get(file!.oid) };
    };
    for (const item of items) yield [item, texts];
  }
}

/** The different blobs that some commits have at each of the paths. */
export async function versionsIn(
  commits: readonly string[],
  { reader, paths }: { reader: Git; paths: readonly GitPath[] },
): Promise<Map<GitPath, { oid: string }[]>> {
  if (commits.length === 0) return new Map();
  const asked = paths.filter((path) => !/[\r\n]/.test(path));
  const some = commits.slice(0, Math.max(1, MOST_LOOKUPS / asked.length));
  const input = asLines(asked.flatMap((path) => some.map((commit) => `${commit}:${path}`)));
  const check = ["cat-file", "--batch-check=%(objecttype) %(objectname)", "--buffer"];
  const lines = input ? await reader.lines(check, { input }).catch(orNothing) : [];
  return new Map(asked.map((path, at) => {
    const oids = lines.slice(at * some.length, (at + 1) * some.length).flatMap((line) =>
      /^blob (\w+)$/.exec(line)?.[1] ?? []
    );
    return [path, Array.from(new Set(oids), (oid) => ({ oid }))];
  }));
}

/** For questions about commits that may have gone with their repository. */
export function orNothing(error: unknown): never[] {
  if (!(error instanceof GitFailure)) throw error;
  return [];
}
