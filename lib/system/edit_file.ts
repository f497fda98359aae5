import { dirname } from "node:path";
import { decode, readRest } from "./bytes.ts";
import { Failure } from "./failure.ts";
import { ifExists, remove } from "./files.ts";
import { IS_WINDOWS, tildePath } from "./home.ts";
import { readStrict } from "./read_strict.ts";
import { delay } from "./time.ts";
import { sweepBeside, writeAtomic } from "./write_atomic.ts";

/** Gives a file's new text from its present one; `undefined` stands for no file. */
export type Edit = (text: string | undefined) => string | undefined | Promise<string | undefined>;

const ATTEMPTS = 50;
/** Milliseconds for another program to get from emptying a file to writing it. */
const SETTLE = 30;

/**
 * Edits a file that another program may be writing too, and says whether it changed. The edit is
 * made again whenever that program gets in between. Our own writers must hold a common lock.
 */
export async function editFile(
  path: string,
  edit: Edit,
  options: { mode?: number } = {},
): Promise<boolean> {
  let overtaken: string | undefined;
  sweepBeside(path);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    // Kept open to see a write in place that lands after our last look. Some of Windows' file
    // systems refuse to replace an open file, so there the last look has to do.
    using original = IS_WINDOWS ? undefined : ifExists(() => Deno.openSync(path));
    const before = readStrict(path);
    const isUntouched = () => readStrict(path) === before;
    let after;
    try {
      after = await edit(overtaken ?? before);
    } catch (error) {
      // A file that is being written in place is broken for a moment.
      await delay(SETTLE);
      if (isUntouched()) throw error;
      continue;
    }
    if (after === before) return attempt > 0 && overtaken !== undefined;
    refuseReadOnly(path);
    if (after === undefined) {
      if (!isUntouched()) continue;
      // A link is the user's; only what we put behind it goes.
      remove(Deno.realPathSync(path));
      return true;
    }
    Deno.mkdirSync(dirname(path), { recursive: true });
    if (!await writeAtomic(path, after, { ...options, provided: isUntouched })) continue;
    const last = original && await finalText(original);
    if (last === before || !last) return true;
    overtaken = last;
  }
  throw new Failure(`Cannot write ${tildePath(path)}: another program keeps changing it`, {
    hint: "Close that program and try again",
  });
}

/** What a replaced file holds in the end. If it is empty, a write may be on its way. */
async function finalText(file: Deno.FsFile): Promise<string> {
  // Only reading is sure to work on a file that has lost its name; asking for its size is not.
  const readOn = () => readRest(file);
  let bytes = readOn();
  if (bytes.length === 0) bytes = await delay(SETTLE).then(readOn);
  return decode(bytes);
}

/** A rename would replace even a read-only file. */
function refuseReadOnly(path: string): void {
  const mode = ifExists(() => Deno.statSync(path).mode);
  if (mode && !(mode & 0o222)) throw new Deno.errors.PermissionDenied("it is read-only");
}
