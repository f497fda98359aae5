// Finds and deletes the content that no step needs. Only the swap of packs holds saves up.
import type { Git } from "../git/git.ts";
import { asLines } from "../git/git_path.ts";
import { readObjects } from "../git/objects.ts";
import type { ObjectFormat } from "../git/repository.ts";
import { blobsOf, type SavedCommits, type Snapshot } from "../snapshot/snapshot.ts";
import { decode } from "../system/bytes.ts";
import { parseJson } from "../system/json.ts";
import { listNames, remove } from "../system/files.ts";
import { compact, repack } from "./compact.ts";
import { SAVE_CACHE } from "./journal.ts";
import { objectsOf } from "./pack_index.ts";
import { FORMATS, type Pool } from "./pool.ts";
import { Scratch } from "./scratch.ts";
import type { Store } from "./store.ts";

/**
 * Deletes what no step of a pool needs. If a step or a snapshot cannot be read, its needs are
 * unknown, and nothing is deleted unless `force` is set. Hold the upkeep lock.
 */
export async function sweep(
  store: Store,
  { pool, force }: { pool: Pool; force: boolean },
): Promise<void> {
  await compact(store, pool);
  let packs;
  {
    // With no save under way, every pack that is there has its step.
    using _alone = await store.exclude();
    packs = pool.packs();
    clearHalfPacks(pool);
  }
  const { live, isCertain } = await findLive(store, pool);
  if (!isCertain && !force) return;
  const keeps = (oid: string) => live.has(oid);
  for (const pack of packs) {
    if (!objectsOf(pack).every(keeps)) await repack([pack], { store, pool, keeps });
  }
}

/** A kill can leave a pack without its index, or the reverse. Git sees neither. */
function clearHalfPacks(pool: Pool): void {
  for (const folder of FORMATS.map((format) => `${pool.objects(format)}/pack`)) {
    const names = new Set(listNames(folder));
    for (const name of names) {
      const stem = name.replace(/\.\w+$/, "");
      if (!names.has(`${stem}.pack`)) remove(`${folder}/${name}`);
      else if (!names.has(`${stem}.idx`)) pool.setAside({ stem: `${folder}/${stem}` });
    }
  }
}

async function findLive(store: Store, pool: Pool) {
  using scratch = new Scratch(store, { pools: [pool] });
  const { live, snapshots, isWhole } = await readRoots(store, pool);
  const histories = {
    sha1: new Map<string, Set<string>>(),
    sha256: new Map<string, Set<string>>(),
  };
  const noteHistory = (format: ObjectFormat, { tips, bases }: SavedCommits) => {
    const known = histories[format].getOrInsert(bases.join(), new Set());
    for (const tip of tips) known.add(tip);
  };
  let unread = snapshots.size;
  for await (const [, bytes] of readObjects(scratch.reader("sha1"), [...snapshots])) {
    const snapshot = parseJson(decode(bytes)) as Snapshot;
    for (const { file } of snapshot.private) live.add(file.oid);
    for (const part of snapshot.repositories) {
      for (const oid of blobsOf(part)) live.add(oid);
      for (const commits of [part.history, part.others]) {
        if (commits) noteHistory(part.format, commits);
      }
    }
    unread--;
  }
  for (const format of FORMATS.filter((format) => histories[format].size > 0)) {
    await markCommits(scratch.reader(format), { histories: histories[format], live });
  }
  return { live, isCertain: isWhole && unread === 0 };
}

/** The blobs that the pool's steps and caches name. */
async function readRoots(store: Store, pool: Pool) {
  const [live, snapshots] = [new Set<string>(), new Set<string>()];
  let isWhole = true;
  for (const journal of store.journals()) {
    // One that does not say which pool it uses may use this one.
    if (journal.about && journal.about.pool !== pool.name) continue;
    const cache = await journal.recall<{ snapshot: string }>(SAVE_CACHE);
    if (cache) snapshots.add(cache.snapshot);
    // The next save takes all that its cache names for stored, in a snapshot or not.
    for (const [oid] of JSON.stringify(cache ?? "").matchAll(/\b[0-9a-f]{40,64}\b/g)) live.add(oid);
    for (const segment of journal.log.segments()) {
      const read = journal.log.read(segment);
      isWhole &&= read.unread.length === 0;
      for (const { snapshot, notes, reversal } of read.steps) {
        snapshots.add(snapshot);
        for (const oid of [notes, reversal]) if (oid) live.add(oid);
      }
    }
  }
  for (const oid of snapshots) live.add(oid);
  return { live, snapshots, isWhole };
}

/** Git cannot walk a history whose older part is on the remote, so the commits are walked here. */
async function markCommits(
  git: Git,
  { histories, live }: { histories: Map<string, Set<string>>; live: Set<string> },
): Promise<void> {
  const trees = new Set<string>();
  const links = await readCommitLinks(git);
  for (const [bases, tips] of histories) {
    const seen = new Set(bases.split(","));
    for (const waiting = [...tips]; waiting.length > 0;) {
      const commit = waiting.pop()!;
      const [tree, ...parents] = seen.has(commit) ? [] : links.get(commit)?.split(" ") ?? [];
      if (!tree) continue;
      seen.add(commit);
      live.add(commit);
      trees.add(tree);
      waiting.push(...parents);
    }
  }
  const walk = [
    "rev-list",
    "--objects",
    "--no-object-names",
    "--missing=allow-any",
    "--ignore-missing",
  ];
  const options = { input: asLines(trees), separator: "\n" };
  for await (const batch of git.batches([...walk, "--stdin"], options)) {
    for (const oid of batch.split("\n")) live.add(oid);
  }
}

/** Each stored commit's tree and parents, joined by spaces. */
export async function readCommitLinks(git: Git): Promise<Map<string, string>> {
  const commits: string[] = [];
  const list = [
    "cat-file",
    "--batch-all-objects",
    "--unordered",
    "--batch-check=%(objecttype) %(objectname)",
  ];
  for await (const batch of git.batches(list, { separator: "\n" })) {
    commits.push(...batch.match(/(?<=^commit )\w+/gm) ?? []);
  }
  const links = new Map<string, string>();
  for await (const [oid, bytes] of readObjects(git, commits)) {
    const header = /^tree \w+(\nparent \w+)*/.exec(decode(bytes))![0];
    links.set(oid, header.match(/\w{40,}/g)!.join(" "));
  }
  return links;
}
