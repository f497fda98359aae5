import { fromByteString } from "../system/bytes.ts";
import type { GitPath } from "./git_path.ts";
import type { Entry } from "./objects.ts";
import type { PackWriter } from "./pack_writer.ts";

/** Writes the trees for some files into a pack, and gives the id of that of `folder`, which holds them all. */
export async function writeTree(
  pack: PackWriter,
  { entries, folder = "" }: { entries: (Entry & { path: GitPath })[]; folder?: GitPath },
): Promise<string> {
  // Git sorts a folder as if its name ended in a slash, as these keys do.
  const children = Map.groupBy(
    entries,
    ({ path }) => path.slice(folder.length, path.indexOf("/", folder.length) + 1 || undefined),
  );
  const rows: string[] = [];
  for (const name of [...children.keys()].sort()) {
    const below = children.get(name)!;
    const { mode, oid } = name.endsWith("/")
      ? { mode: "40000", oid: await writeTree(pack, { entries: below, folder: folder + name }) }
      : below[0]!;
    const id = String.fromCharCode(...Uint8Array.fromHex(oid));
    rows.push([mode, " ", name.replace(/\/$/, ""), "\0", id].join(""));
  }
  const bytes = fromByteString(rows.join(""));
  return await pack.add({ type: "tree", size: bytes.length, chunks: [bytes] });
}
