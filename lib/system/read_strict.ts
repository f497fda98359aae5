import { Failure } from "./failure.ts";
import { ifExists } from "./files.ts";
import { tildePath } from "./home.ts";
import { formatSize } from "./units.ts";

const MAX_BYTES = 16 * 2 ** 20;

/**
 * Reads a file that users edit, BOM included, or `undefined` if it is missing. Refuses what is
 * over 16 MiB or not UTF-8, since writing that back would damage it; a file that is only ever
 * appended to can be read `lossy`.
 */
export function readStrict(path: string, { lossy = false } = {}): string | undefined {
  const info = ifExists(() => Deno.statSync(path));
  if (!info) return;
  const refusal = (cause: string, hint: string) =>
    new Failure(`Cannot read ${tildePath(path)}: ${cause}`, { hint });
  if (!info.isFile) throw refusal("it is not a file", "Move it away and try again");
  if (info.size > MAX_BYTES) {
    throw refusal(`it is over ${formatSize(MAX_BYTES)}`, "Shorten it and try again");
  }
  if (lossy) return Deno.readTextFileSync(path);
  const bytes = Deno.readFileSync(path);
  try {
    // UTF-16 without a BOM is valid UTF-8 but for its NULs.
    if (!bytes.includes(0)) {
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  throw refusal("it is not UTF-8 text", "Save it as UTF-8 and try again");
}
