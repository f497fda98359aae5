// Deno resolves every folder of a path before it opens a file, to check its permissions. Git reads
// many small files in half that time, and on another core: `git archive` adds them to a tar stream.
import { concat, decode } from "../system/bytes.ts";
import { IS_WINDOWS } from "../system/home.ts";
import type { Git } from "./git.ts";

/** A regular file by its absolute path, and the size that it was seen to have. */
export interface SizedFile {
  place: string;
  size: number;
}

/** How long one command line may be, in characters, with room to spare. */
const MOST_LENGTH = IS_WINDOWS ? 24_000 : 100_000;
/** A tar is made of blocks. One before each content has its size in octal, and its kind. */
const TAR = { block: 512, size: [124, 135], kind: 156, regularFile: 0x30 } as const;

/**
 * Yields files with their bytes, in order and a few at a time. It stops early, without an error, at
 * one that git cannot read or that has another size by now. `emptyTree` is that of git's repository.
 */
export async function* readFiles<File extends SizedFile>(
  git: Git,
  { files, emptyTree }: { files: readonly File[]; emptyTree: string },
): AsyncGenerator<[File, Uint8Array][]> {
  try {
    for (let next = 0; next < files.length;) {
      const args = ["archive", "--format=tar"];
      let end = next;
      for (let length = 0; end < files.length && length < MOST_LENGTH; end++) {
        args.push(`--add-file=${files[end]!.place}`);
        length += args.at(-1)!.length;
      }
      let rest: Uint8Array = new Uint8Array();
      for await (const chunk of git.stream([...args, emptyTree])) {
        const batch: [File, Uint8Array][] = [];
        for (rest = concat([rest, chunk]); next < end && rest.length >= TAR.block;) {
          const size = parseInt(decode(rest.subarray(...TAR.size)), 8);
          // Any other entry holds the next one's long name.
          const isFile = rest[TAR.kind] === TAR.regularFile;
          if (isFile && size !== files[next]!.size) return yield batch;
          const length = TAR.block * (1 + Math.ceil(size / TAR.block));
          if (!(rest.length >= length)) break;
          if (isFile) batch.push([files[next++]!, rest.subarray(TAR.block, TAR.block + size)]);
          rest = rest.subarray(length);
        }
        yield batch;
      }
      if (next < end) return;
    }
  } catch {
    // The caller reads the rest itself, and finds out what is wrong with it.
    git.context.signal?.throwIfAborted();
  }
}
