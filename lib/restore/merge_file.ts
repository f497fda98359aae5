import type { Git } from "../git/git.ts";
import { describeObjects, readObjects, sameEntry, SYMLINK } from "../git/objects.ts";
import type { ObjectFormat } from "../git/repository.ts";
import type { FileEntry } from "../snapshot/snapshot.ts";
import type { Transaction } from "../store/transaction.ts";
import { fromByteString, toByteString } from "../system/bytes.ts";

/** Three versions of a file; `undefined` stands for no file. */
export interface Versions {
  /** What both of the others were made from. */
  base: FileEntry | undefined;
  present: FileEntry | undefined;
  wanted: FileEntry | undefined;
}

/** Git's merge holds all three, several times over. */
const MAX_MERGED_SIZE = 8 * 2 ** 20;

/** The `wanted` version with the edits that led from `base` to `present`, unless they clash. */
export async function mergeFile(
  { base, present, wanted }: Versions,
  { reader, format, transaction }: { reader: Git; format: ObjectFormat; transaction: Transaction },
): Promise<FileEntry | undefined | "clash"> {
  if (sameEntry(present, base)) return wanted;
  if (sameEntry(present, wanted) || sameEntry(base, wanted)) return present;
  if (!present || [base, present, wanted].some((one) => one?.mode === SYMLINK)) return "clash";
  const texts = await readTexts([base, present, wanted], reader);
  if (!texts) return "clash";
  const [was, now, goal] = texts;
  if (base && was === now) return wanted && withMode(wanted, { base, present });
  if (wanted && goal === now) return withMode(present, { base, present: wanted });
  if (!base || !wanted || texts.some((text) => text.includes("\0"))) return "clash";
  const files = [now, was, goal].map((text) => {
    const path = transaction.temporaryPath();
    Deno.writeFileSync(path, fromByteString(text!), { mode: 0o600 });
    return path;
  });
  // It exits with the number of conflicts.
  const accept = Array.from({ length: 127 }, (_, at) => at + 1);
  const { code, stdout } = await reader.run(["merge-file", "--stdout", "--quiet", ...files], {
    accept,
  });
  if (code !== 0) return "clash";
  const merged = {
    ...present,
    oid: await transaction.addBytes(format, stdout),
    filtered: undefined,
  };
  return withMode(merged, { base, present: wanted });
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
async function readTexts(
  files: (FileEntry | undefined)[],
  reader: Git,
): Promise<string[] | undefined> {
  const oids = new Set(files.flatMap((file) => file?.oid ?? []));
  const objects = await describeObjects(reader, oids);
  if (oids.values().some((oid) => !(objects.get(oid)?.size! <= MAX_MERGED_SIZE))) return;
  const texts = new Map(
    await Array.fromAsync(
      readObjects(reader, [...oids]),
      ([oid, bytes]) => [oid, toByteString(bytes)] as const,
    ),
  );
  const textOf = (file: FileEntry | undefined) => texts.get(file?.oid ?? "") ?? "";
  const isCrlf = files.some((file) => !file?.filtered && /^[^\n\0]*\r\n/.test(textOf(file)));
  return files.map((file) =>
    isCrlf && file?.filtered ? textOf(file).replace(/\r?\n/g, "\r\n") : textOf(file)
  );
}
