import { concat, fromByteString } from "../system/bytes.ts";
import type { GitPath } from "./git_path.ts";
import type { Entry } from "./objects.ts";
import type { PackWriter } from "./pack_writer.ts";

/** Writes the trees for some files into a pack, and gives the id of the outermost. */
export async function writeTree(
  pack: PackWriter,
  entries: (Entry & { path: GitPath })[],
): Promise<string> {
  // Git sorts a folder as if its name ended in a slash, as these keys do.
  const children = Map.groupBy(entries, ({ path }) => path.slice(0, path.indexOf("/") + 1) || path);
  const rows: Uint8Array[] = [];
  for (const name of [...children.keys()].sort()) {
    const below = children.get(name)!;
    const inner = () => below.map((entry) => ({ ...entry, path: entry.path.slice(name.length) }));
    const { mode, oid } = name.endsWith("/")
      ? { mode: "40000", oid: await writeTree(pack, inner()) }
      : below[0]!;
    rows.push(fromByteString(`${mode} ${name.replace(/\/$/, "")}\0`), Uint8Array.fromHex(oid));
  }
  const bytes = concat(rows);
  return await pack.add({ type: "tree", size: bytes.length, chunks: [bytes] });
}
