import { toByteString } from "../system/bytes.ts";
import { noteSpentWork } from "../system/garbage.ts";
import type { Git } from "./git.ts";
import { describeObjects, type Entry, readObjects } from "./objects.ts";

/** Some of the items, with their blobs. */
export interface Batch<T> {
  items: T[];
  /** `undefined` for a blob that is not to be had. */
  sizeOf(oid: string): number | undefined;
  /** The bytes of those that are within the limit, one to a character. */
  contents: Map<string, string>;
}

/** Which blobs each item needs, and where they are. */
export interface BlobSource<T> {
  reader: Git;
  versionsOf(item: T): (Pick<Entry, "oid"> | undefined)[];
}

/** How many bytes are in memory at a time. */
const BATCH_SIZE = 2 ** 20;
/** For how many items the sizes are asked at a time. */
const MOST_MEASURED = 2000;

/** Yields the items in order with their blobs, about a megabyte for each git that it starts. */
export async function* readInBatches<T>(
  all: readonly T[],
  { reader, versionsOf, maxSize }: BlobSource<T> & { maxSize: number },
): AsyncGenerator<Batch<T>> {
  const oidsOf = (item: T) => versionsOf(item).flatMap((file) => file?.oid ?? []);
  for (let at = 0; at < all.length; at += MOST_MEASURED) {
    const items = all.slice(at, at + MOST_MEASURED);
    const objects = await describeObjects(reader, items.flatMap(oidsOf));
    const sizeOf = (oid: string) => objects.get(oid)?.size;
    const isReadable = (oid: string) => (sizeOf(oid) ?? Infinity) <= maxSize;
    for (let start = 0, end = 0; start < items.length; start = end) {
      const oids = new Set<string>();
      for (let size = 0; end < items.length && size < BATCH_SIZE; end++) {
        for (const oid of oidsOf(items[end]!).filter(isReadable)) {
          if (!oids.has(oid)) size += sizeOf(oid)!;
          oids.add(oid);
        }
      }
      noteSpentWork(items.length);
      const contents = new Map<string, string>();
      for await (const [oid, bytes] of readObjects(reader, [...oids])) {
        contents.set(oid, toByteString(bytes));
      }
      yield { items: items.slice(start, end), sizeOf, contents };
    }
  }
}
