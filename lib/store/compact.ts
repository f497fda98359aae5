// Saves write one uncompressed pack each. Merging them gives deltas, and keeps their number small.
import { asLines } from "../git/git_path.ts";
import { objectsOf } from "./pack_index.ts";
import { FORMATS, type Pack, packsIn, type Pool } from "./pool.ts";
import { Scratch } from "./scratch.ts";
import type { Store } from "./store.ts";

/** Each save looks at every pack, so more than this many are worth merging. */
const MOST_MERGED = 12;
/** Git's memory grows with the number of objects, so packs this large are left as they are. */
const MAX_MERGED_SIZE = 16 * 2 ** 20;

/** Compresses a pool's new packs, and merges the smallest of the others. Hold the upkeep lock. */
export async function compact(store: Store, pool: Pool): Promise<void> {
  for (const format of FORMATS) {
    const packs = () => pool.packs().filter((pack) => pack.format === format);
    const { fresh = [], merged = [] } = Object.groupBy(
      packs(),
      ({ isNew }) => isNew ? "fresh" : "merged",
    );
    // A save knows only what the one before it stored, so content that came back is there twice.
    const unique = new Set(fresh.flatMap(objectsOf));
    for (const pack of unique.size > 0 ? merged : []) {
      for (const oid of objectsOf(pack)) unique.delete(oid);
    }
    await repack(fresh, { store, pool, keeps: (oid) => unique.has(oid) });
    const small = packs().filter(({ size }) => size < MAX_MERGED_SIZE)
      .sort((a, b) => a.size - b.size);
    if (small.length <= MOST_MERGED) continue;
    // A pack joins only if the merge about doubles it, so no object is rewritten often.
    let count = MOST_MERGED / 2;
    while (small[count] && small[count]!.size <= sizeOf(small.slice(0, count))) count++;
    await repack(small.slice(0, count), { store, pool });
  }
}

/** Replaces packs of one format by one that holds their objects, or those that `keeps` wants. */
export async function repack(
  packs: Pack[],
  { store, pool, keeps }: { store: Store; pool: Pool; keeps?: (oid: string) => boolean },
): Promise<void> {
  if (!packs[0]) return;
  const { format } = packs[0];
  using scratch = new Scratch(store, { pools: [pool] });
  const folder = scratch.objectFolder();
  const oids = new Set<string>();
  for (const pack of packs) {
    for (const oid of objectsOf(pack)) if (keeps?.(oid) ?? true) oids.add(oid);
  }
  if (oids.size > 0) {
    const recompress = packs.some(({ isNew }) => isNew) ? ["--no-reuse-object"] : [];
    const effort = ["--window=16", "--window-memory=24m", "--threads=1", "--delta-base-offset"];
    await scratch.reader(format).with({
      env: { GIT_OBJECT_DIRECTORY: folder },
      config: { "pack.deltaCacheSize": "8m" },
    }).run(["pack-objects", "--quiet", ...effort, ...recompress, `${folder}/pack/pack`], {
      input: asLines(oids),
    });
  }
  const made = packsIn(folder, format);
  const isRemade = ({ stem }: Pack) =>
    made.some((pack) => pack.stem.slice(-40) === stem.slice(-40));
  await pool.admit(made).synced;
  using _alone = await store.exclude();
  // Git names a pack by its content, so a save can have stored one of these again meanwhile.
  const times = new Map(pool.packs().map(({ stem, time }) => [stem, time]));
  pool.discard(packs.filter((pack) => !isRemade(pack) && times.get(pack.stem) === pack.time));
}

function sizeOf(packs: Pack[]): number {
  return packs.reduce((total, { size }) => total + size, 0);
}
