import { type Git, GitFailure } from "../../git/git.ts";
import { asLines, type GitPath } from "../../git/git_path.ts";
import { describeObjects, type Entry, readObjects } from "../../git/objects.ts";
import { MAX_DIFFED_SIZE } from "../../store/patch.ts";
import { toByteString } from "../../system/bytes.ts";
import { noteSpentWork } from "../../system/garbage.ts";
import type { Text } from "./words.ts";

/** Gives a version's text; one that is absent or not to be had is empty. */
export type Texts = (file: Pick<Entry, "oid"> | undefined) => Text;

interface Source<T> {
  reader: Git;
  versionsOf(item: T): (Pick<Entry, "oid"> | undefined)[];
}

/** How many bytes of text are in memory at a time. */
const BATCH_SIZE = 2 ** 20;
/** For how many items the sizes are asked at a time. */
const MOST_MEASURED = 2000;
/** With more branches and files than this, the rest of the branches are not searched. */
const MOST_LOOKUPS = 20_000;

/** Yields each item with the texts of its versions, reading a few megabytes at a time. */
export async function* withTexts<T>(
  items: readonly T[],
  source: Source<T>,
): AsyncGenerator<[T, Texts]> {
  for (let at = 0; at < items.length; at += MOST_MEASURED) {
    yield* someWithTexts(items.slice(at, at + MOST_MEASURED), source);
  }
}

async function* someWithTexts<T>(
  items: readonly T[],
  { reader, versionsOf }: Source<T>,
): AsyncGenerator<[T, Texts]> {
  const oidsOf = (item: T) => versionsOf(item).flatMap((file) => file?.oid ?? []);
  const objects = await describeObjects(reader, items.flatMap(oidsOf));
  const sizeOf = (oid: string) => objects.get(oid)?.size ?? 0;
  const isReadable = (oid: string) => objects.has(oid) && sizeOf(oid) <= MAX_DIFFED_SIZE;
  for (let start = 0, end = 0; start < items.length; start = end) {
    const oids = new Set<string>();
    for (let size = 0; end < items.length && size < BATCH_SIZE; end++) {
      for (const oid of oidsOf(items[end]!).filter((oid) => isReadable(oid) && !oids.has(oid))) {
        oids.add(oid);
        size += sizeOf(oid);
      }
    }
    noteSpentWork(items.length);
    const contents = new Map<string, string>();
    for await (const [oid, bytes] of readObjects(reader, [...oids])) {
      if (!bytes.subarray(0, 8000).includes(0)) contents.set(oid, toByteString(bytes));
    }
    const texts: Texts = (file) =>
      file && objects.has(file.oid)
        ? { size: sizeOf(file.oid), content: contents.get(file.oid) }
        : { size: 0, content: "" };
    for (const item of items.slice(start, end)) yield [item, texts];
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
