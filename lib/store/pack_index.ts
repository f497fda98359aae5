import { createHash } from "node:crypto";
import { ifExists } from "../system/files.ts";
import type { Pack } from "./pool.ts";

/** A pack's index is missing, or is not what was written. */
export class DamagedIndex extends Error {}

/** The ids of a pack's objects, from an index of either version. */
export function objectsOf({ stem, format }: Pack): string[] {
  const index = ifExists(() => Deno.readFileSync(`${stem}.idx`)) ?? new Uint8Array();
  const length = format === "sha1" ? 20 : 32;
  // With one wrong byte in its id, an object would look like garbage.
  const checksum = createHash(format).update(index.subarray(0, -length)).digest("hex");
  if (checksum !== index.subarray(-length).toHex()) {
    throw new DamagedIndex(`${stem}.idx is damaged`);
  }
  const isFirstVersion = index[0] !== 0xff;
  const tables = isFirstVersion ? 0 : 8;
  const count = new DataView(index.buffer, index.byteOffset).getUint32(tables + 255 * 4);
  const [start, step] = isFirstVersion ? [1028, length + 4] : [1032, length];
  return Array.from(
    { length: count },
    (_, at) => index.subarray(start + at * step, start + at * step + length).toHex(),
  );
}
