import { GitFailure } from "../git/git.ts";
import { DamagedIndex } from "./pack_index.ts";
import type { Pool } from "./pool.ts";
import { repairPools } from "./repair.ts";
import { Scratch } from "./scratch.ts";
import type { Store } from "./store.ts";
import { sweep } from "./sweep.ts";

/** Deletes the content that no step needs, and the pool itself once no worktree uses it. */
export async function sweepPool(
  store: Store,
  { pool, force }: { pool: Pool; force: boolean },
): Promise<void> {
  if (await store.removeIfUnused(pool)) return;
  await repairing(store, { pool, work: () => sweep(store, { pool, force }) });
}

/** Does work on a pool's packs, after a repair if they are suspect or turn out to need one. */
export async function repairing(
  store: Store,
  { pool, work }: { pool: Pool; work: () => Promise<void> },
): Promise<void> {
  using scratch = new Scratch(store, { pools: [pool] });
  if (pool.isSuspect || !pool.epoch()) await repairPools(scratch, { isPrecaution: true });
  try {
    await work();
  } catch (error) {
    const mayBeDamage = error instanceof GitFailure || error instanceof DamagedIndex;
    if (!mayBeDamage || !await repairPools(scratch)) throw error;
    await work();
  }
}
