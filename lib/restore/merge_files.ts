import type { Git } from "../git/git.ts";
import { sameEntry, SYMLINK } from "../git/objects.ts";
import { readInBatches } from "../git/read_in_batches.ts";
import type { FileEntry, RepositorySnapshot } from "../snapshot/snapshot.ts";
import type { Transaction } from "../store/transaction.ts";
import { fromByteString } from "../system/bytes.ts";

/** Three versions of a file; `undefined` stands for no file. */
export interface Versions {
  /** What both of the others were made from. */
  base: FileEntry | undefined;
  present: FileEntry | undefined;
  wanted: FileEntry | undefined;
  /** The repository that they are of. */
  part: Pick<RepositorySnapshot, "prefix" | "format">;
}

/** The `wanted` version with the edits that led from `base` to `present`, unless they clash. */
export type Merged = FileEntry | undefined | "clash";

/** Where the versions are read, and where a merged one goes. */
export interface MergeSource {
  reader(part: Versions["part"]): Git;
  transaction: Transaction;
}

/** The part that private files count as being of. */
export const PRIVATE_PART: Versions["part"] = { prefix: "", format: "sha1" };

/** Git's merge holds all three, several times over. */
const MAX_MERGED_SIZE = 8 * 2 ** 20;
/** Git takes a process for each file. */
const AT_ONCE = 8;
/** `git merge-file` exits with the number of conflicts. */
const CONFLICT_CODES = Array.from({ length: 127 }, (_, at) => at + 1);

/** Merges each file three ways. Git sees a merged one after a flush. */
export async function mergeFiles<File extends Versions>(
  files: readonly File[],
  source: MergeSource,
): Promise<Map<File, Merged>> {
  const merged = new Map(files.map((file) => [file, withoutReading(file)]));
  const unread = files.filter((file) => merged.get(file) === "unread");
  for (const group of Map.groupBy(unread, ({ part }) => part.format + part.prefix).values()) {
    const reader = source.reader(group[0]!.part);
    const batches = readInBatches<File>(group, { reader, versionsOf, maxSize: MAX_MERGED_SIZE });
    for await (const { items, contents } of batches) {
      const options = { contents, reader, transaction: source.transaction };
      const waiting = items.values();
      const work = async () => {
        for (const file of waiting) merged.set(file, await byContent(file, options));
      };
      await Promise.all(Array.from({ length: AT_ONCE }, work));
    }
  }
  return merged as Map<File, Merged>;
}

function versionsOf({ base, present, wanted }: Versions): (FileEntry | undefined)[] {
  return [present, base, wanted];
}

function withoutReading(file: Versions): Merged | "unread" {
  const { base, present, wanted } = file;
  if (sameEntry(present, base)) return wanted;
  if (sameEntry(present, wanted) || sameEntry(base, wanted)) return present;
  if (!present || versionsOf(file).some((one) => one?.mode === SYMLINK)) return "clash";
  return "unread";
}

async function byContent(
  file: Versions,
  { contents, reader, transaction }: {
    contents: Map<string, string>;
    reader: Git;
    transaction: Transaction;
  },
): Promise<Merged> {
  const { base, wanted, part } = file;
  const present = file.present!;
  const texts = textsOf(versionsOf(file), contents);
  if (!texts) return "clash";
  const [now, was, goal] = texts;
  if (base && was === now) return wanted && withMode(wanted, { base, present });
  if (wanted && goal === now) return withMode(present, { base, present: wanted });
  if (!base || !wanted || texts.some((text) => text.includes("\0"))) return "clash";
  const paths = texts.map((text) => {
    const path = transaction.temporaryPath();
    Deno.writeFileSync(path, fromByteString(text), { mode: 0o600 });
    return path;
  });
  const { code, stdout } = await reader.run(["merge-file", "--stdout", "--quiet", ...paths], {
    accept: CONFLICT_CODES,
  });
  if (code !== 0) return "clash";
  const oid = await transaction.addBytes(part.format, stdout);
  return withMode({ ...present, oid, filtered: undefined }, { base, present: wanted });
}

/** The file with the mode of `present`, if that is not the mode of `base`. */
function withMode(
  file: FileEntry,
  { base, present }: Pick<Versions, "base"> & { present: FileEntry },
): FileEntry {
  return base && base.mode !== present.mode
    ? { ...file, mode: present.mode, permissions: present.permissions }
    : file;
}

/** The bytes of each, with a committed version given the line ends that the checkout has. */
function textsOf(
  files: (FileEntry | undefined)[],
  contents: Map<string, string>,
): string[] | undefined {
  if (files.some((file) => file && !contents.has(file.oid))) return;
  const textOf = (file: FileEntry | undefined) => contents.get(file?.oid ?? "") ?? "";
  const isCrlf = files.some((file) => !file?.filtered && /^[^\n\0]*\r\n/.test(textOf(file)));
  return files.map((file) =>
    isCrlf && file?.filtered ? textOf(file).replace(/\r?\n/g, "\r\n") : textOf(file)
  );
}
