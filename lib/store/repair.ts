import { type Git, GitFailure } from "../git/git.ts";
import { asLines } from "../git/git_path.ts";
import { readChunks } from "../system/bytes.ts";
import { ifExists, isUnwritable } from "../system/files.ts";
import { type Pack, packsIn, type Pool } from "./pool.ts";
import type { Scratch } from "./scratch.ts";

/**
 * Checks every pack that a scratch's gits read, saves what can be read of the damaged ones, and
 * says whether there were any. The next save stores again whatever it needs: something was missed,
 * even if no pack shows it, unless this is only a precaution.
 */
export async function repairPools(
  scratch: Scratch,
  { isPrecaution = false } = {},
): Promise<boolean> {
  if (!scratch.store.isWritable) return false;
  let wasDamaged = false;
  for (const pool of scratch.options.pools) {
    const damaged = pool.packsWithoutIndex();
    for (const pack of pool.packs()) {
      const check = ["index-pack", "--verify", "--threads=1", `${pack.stem}.pack`];
      const { code } = await scratch.reader(pack.format).run(check, { accept: [1, 128] });
      if (code !== 0) damaged.push(pack);
    }
    for (const pack of damaged) await salvage(pack, { pool, scratch });
    const isInDoubt = pool.packs().length > 0 && (!isPrecaution || !pool.epoch());
    if (damaged.length > 0 || isInDoubt) pool.distrust();
    pool.isSuspect = false;
    wasDamaged ||= damaged.length > 0;
  }
  return wasDamaged;
}

/** Packs the objects that git can read into `folder`, leaving out any that it fails on. */
export async function packReadable(git: Git, oids: string[], folder: string): Promise<void> {
  if (oids.length === 0) return;
  try {
    await git.run(["pack-objects", "--quiet", "--window=0", `${folder}/pack/pack`], {
      input: asLines(oids),
    });
  } catch (error) {
    if (!(error instanceof GitFailure) || isUnwritable(error)) throw error;
    if (oids.length === 1) return;
    await packReadable(git, oids.slice(0, oids.length >> 1), folder);
    await packReadable(git, oids.slice(oids.length >> 1), folder);
  }
}

async function salvage(
  pack: Pick<Pack, "format" | "stem">,
  { pool, scratch }: { pool: Pool; scratch: Scratch },
): Promise<void> {
  const folder = scratch.objectFolder();
  const git = scratch.writer(pack.format, folder);
  try {
    using file = ifExists(() => Deno.openSync(`${pack.stem}.pack`));
    // Another process is repairing it too.
    if (!file) return;
    const chunks = readChunks(file, file.statSync().size).map((chunk) => chunk.slice());
    await git.run(["unpack-objects", "-r", "-q"], { input: ReadableStream.from(chunks) });
  } catch (error) {
    // It fails after unpacking what it could.
    if (!(error instanceof GitFailure) || isUnwritable(error)) throw error;
  }
  const list = ["cat-file", "--batch-all-objects", "--batch-check=%(objectname)"];
  await packReadable(git, await git.lines(list), folder);
  // First, since the new pack can have the damaged one's name.
  pool.setAside(pack);
  await pool.admit(packsIn(folder, pack.format)).synced;
}
