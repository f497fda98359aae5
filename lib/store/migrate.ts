// Takes over a store in format 1. Saves go on meanwhile, and after a kill it starts again.
import * as z from "zod";
import { commonDirOf, mainWorktreeOf } from "../git/find_worktree.ts";
import { blobsOf, type Change, type Snapshot } from "../snapshot/snapshot.ts";
import type { Notes, Step } from "../snapshot/step.ts";
import { exists, ifExists, makePrivateFolder, readText, remove, rename } from "../system/files.ts";
import { parseJson, readJson } from "../system/json.ts";
import { sha256 } from "../system/sha256.ts";
import { FORMATS } from "./pool.ts";
import { type ReceiptFolder, receiptFolders } from "./receipt_files.ts";
import { packReadable } from "./repair.ts";
import { alternates, prepareReading } from "./scratch.ts";
import type { Store } from "./store.ts";
import { Transaction } from "./transaction.ts";

const text = z.nullable(z.string());
const OldReceipt = z.object({
  sessionId: z.string(),
  cwd: z.string(),
  savedAt: z.string(),
  id: z.string(),
  order: z.number(),
  trigger: z.enum(["session-start", "turn", "limit", "session-end", "manual", "handoff", "safety"]),
  tool: text,
  request: text,
  branch: text,
  head: text,
  files: z.number(),
  added: z.number(),
  removed: z.number(),
  unpushed: z.number(),
  incrementId: z.optional(z.string()),
});

type OldCheckpoint = z.infer<typeof OldReceipt> & { folder: ReceiptFolder };
type OldChange = Omit<Change, "disk"> & {
  file?: Exclude<Change["disk"], string> | null;
  pinned?: boolean;
};
type OldRepository = Omit<Snapshot["repositories"][0], "changes"> & {
  changes: OldChange[];
  history?: { key?: string; packs?: string[] };
};

/** Its checksum vouches for its shape. */
interface OldManifest {
  snapshot: Pick<Snapshot, "skipped" | "partial"> & { repositories: OldRepository[] };
  session?: Notes["conversation"];
  undo?: unknown;
}

const OLD_FILES = ["receipt.json", "manifest.jsonl"];

/** Moves every checkpoint of format 1 into the store, with its id and its document. */
export async function migrate(store: Store): Promise<void> {
  store.prepare();
  prepareReading(store);
  using _upkeep = await store.lockUpkeep();
  if (!store.needsMigration) return;
  // A save by the old program may be under way. No other can start: it refuses the new version.
  (await store.exclude())[Symbol.dispose]();
  const folders = receiptFolders()
    .filter(({ path }) => OLD_FILES.some((name) => exists(`${path}/${name}`)));
  const checkpoints = folders.flatMap((folder) => {
    const receipt = readJson(`${folder.path}/receipt.json`, OldReceipt);
    return receipt ? [{ ...receipt, folder }] : [];
  }).sort((a, b) => a.order - b.order);
  for (const [worktree, own] of Map.groupBy(checkpoints, ({ cwd }) => cwd)) {
    await migrateWorktree(store, { worktree, own });
  }
  // Asked of the journals, since a kill can have left half a folder of one that was taken.
  const taken = new Set(
    store.journals().values().flatMap(({ log }) => log.after(0)).map(({ id }) => id),
  );
  for (const { tool, savedAt } of new Map(checkpoints.map((one) => [one.tool, one])).values()) {
    if (tool && !store.lastTime(tool)) store.noteTime(tool, savedAt);
  }
  const aside = store.path("unmigrated");
  for (const { path, id, isCurrent } of folders) {
    if (!taken.has(id)) moveInto(aside, path);
    else if (isCurrent) { for (const name of OLD_FILES) remove(`${path}/${name}`); }
    else remove(path);
  }
  // What could not be read may need any of the old content.
  for (const name of ["commits", "blobs"]) if (exists(aside)) moveInto(aside, store.path(name));
  for (const name of ["commits", "size", "pruned", "blobs", "order"]) remove(store.path(name));
}

async function migrateWorktree(
  store: Store,
  { worktree, own }: { worktree: string; own: OldCheckpoint[] },
): Promise<void> {
  const journal = await store.journal(worktree);
  using transaction = await Transaction.begin(store, { pools: [store.pool(journal.about!.pool)] });
  const ids = new Set(journal.log.after(0).map(({ id }) => id));
  const needs = { sha1: new Set<string>(), sha256: new Set<string>(), packs: new Set<string>() };
  const steps: Step[] = [];
  for (const checkpoint of own.filter(({ id }) => !ids.has(id))) {
    const manifest = await readManifest(checkpoint.folder.path);
    if (!manifest) continue;
    const snapshot = convert(manifest.snapshot, needs.packs);
    for (const part of snapshot.repositories) {
      for (const oid of blobsOf(part)) needs[part.format].add(oid);
    }
    steps.push(await stepOf(checkpoint, { manifest, snapshot, transaction }));
    transaction.values.clear();
    const [{ git, remote }] = snapshot.repositories;
    if (git && !journal.about!.commonDir) {
      journal.describe({
        remote,
        commonDir: commonDirOf(worktree),
        isLinked: mainWorktreeOf(worktree) !== worktree,
      });
    }
  }
  for (const format of FORMATS.filter((format) => needs[format].size > 0)) {
    const folder = transaction.pendingObjects(format);
    const git = transaction.writer(format, folder).with({
      env: alternates([store.path("blobs", format)]),
    });
    await packReadable(git, [...needs[format]], folder);
  }
  for (const [format, name] of needs.packs.values().map((pack) => pack.split(" "))) {
    for (const file of ["pack", "idx"].map((ending) => `pack/pack-${name}.${ending}`)) {
      const to = `${transaction.pendingObjects(format as "sha1" | "sha256")}/${file}`;
      ifExists(() => Deno.copyFileSync(store.path("commits", format!, file), to));
    }
  }
  await transaction.commit((bytes) => {
    // Thinning goes by what each step added, which format 1 did not record.
    for (const step of steps) step.stored = Math.ceil(bytes / steps.length);
  });
  // They must come before any step that a hook has added since the upgrade.
  const [first] = journal.log.after(0);
  steps.reduceRight(
    (next, step) => step.order = Math.min(step.order, next - 1),
    first?.order ?? Date.now(),
  );
  journal.log.prepend(steps);
}

async function stepOf(
  old: OldCheckpoint,
  { manifest, snapshot, transaction }: {
    manifest: OldManifest;
    snapshot: Snapshot;
    transaction: Transaction;
  },
): Promise<Step> {
  const { order, id, trigger, branch, head, files, unpushed, incrementId } = old;
  const notes: Notes = {
    conversation: manifest.session,
    document: readText(old.folder.docPath),
    incrementId,
  };
  return {
    ...{ order, id, trigger, branch, head, files, unpushed, incrementId },
    snapshot: await transaction.addJson(snapshot),
    notes: await transaction.addJson(notes),
    reversal: manifest.undo ? await transaction.addJson(manifest.undo) : undefined,
    at: old.savedAt,
    session: old.sessionId,
    tool: old.tool ?? undefined,
    request: old.request ?? undefined,
    skipped: snapshot.skipped.slice(0, 20),
    lines: [old.added, old.removed],
    readAt: 0,
    took: 0,
    stored: 0,
  };
}

function convert(old: OldManifest["snapshot"], packs: Set<string>): Snapshot {
  const repositories = old.repositories.map(({ history, changes, ...part }) => {
    for (const name of history?.packs ?? []) packs.add(`${part.format} ${name}`);
    return {
      ...part,
      // Format 1 did not record this.
      isPartial: true,
      history: history && { ...history, key: undefined, packs: undefined },
      changes: changes.map(({ file, pinned, ...change }): Change => (
        { ...change, disk: file ?? (file === null ? "absent" : "unread"), safetyCopy: pinned }
      )),
    };
  });
  return { ...old, repositories: [repositories[0]!, ...repositories.slice(1)], private: [] };
}

async function readManifest(folder: string): Promise<OldManifest | undefined> {
  const [checksum, body = ""] = readText(`${folder}/manifest.jsonl`)?.split("\n") ?? [];
  if (parseJson(checksum) === await sha256(body)) return JSON.parse(body);
}

function moveInto(folder: string, path: string): void {
  makePrivateFolder(folder);
  ifExists(() => rename(path, `${folder}/${path.split("/").at(-1)}`));
}
