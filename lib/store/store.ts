// Where saved content lives. docs/store.md describes the layout.
import type { ObjectFormat } from "../git/repository.ts";
import { Failure } from "../system/failure.ts";
import {
  ifExists,
  listNames,
  makePrivateFolder,
  readText,
  remove,
  walkFiles,
} from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import { blobsOf, type Snapshot } from "../snapshot/snapshot.ts";

const STORE_VERSION = "1";
const BLOCK = 4096;
const PACK_ENDINGS = ["pack", "idx", "json"] as const;

/** A path in the store, or the store itself. */
export function storePath(...names: string[]): string {
  return statePath("store", ...names);
}

/** Makes the store if it is missing, and refuses one that a later version wrote. */
export async function prepareStore(): Promise<void> {
  const version = readText(storePath("version"))?.trim();
  if (version !== undefined && version !== STORE_VERSION) {
    throw new Failure(`Cannot use the checkpoint store: its format is version ${version}`, {
      hint: "Install a newer specweave",
    });
  }
  makePrivateFolder(storePath("tmp"));
  if (version === undefined) await writeAtomic(storePath("version"), `${STORE_VERSION}\n`);
}

/** Where a blob lies, relative to the store. */
export function blobFile(format: ObjectFormat, oid: string): string {
  return `blobs/${format}/${oid.slice(0, 2)}/${oid.slice(2)}`;
}

/** Where the packs of commits lie, relative to the store. */
export function packFolder(format: ObjectFormat): string {
  return `commits/${format}/pack`;
}

/** The files of a pack, relative to the store, in the order that they must appear. */
export function packFiles(format: ObjectFormat, name: string): string[] {
  return PACK_ENDINGS.map((ending) => `${packFolder(format)}/pack-${name}.${ending}`);
}

/** Every file of the store that a snapshot needs, relative to the store. */
export function contentFiles({ repositories }: Snapshot): string[] {
  return repositories.flatMap((repository) => [
    ...Array.from(blobsOf(repository), (oid) => blobFile(repository.format, oid)),
    ...repository.history?.packs.flatMap((name) => packFiles(repository.format, name)) ?? [],
  ]);
}

/** Removes what killed processes left. Hold the store's lock exclusively. */
export function sweepLeftovers(): void {
  for (const name of listNames(storePath("tmp"))) remove(storePath("tmp", name));
}

/** The space that a file takes: whole blocks. */
export function sizeOnDisk({ size }: Deno.FileInfo): number {
  return Math.ceil(size / BLOCK) * BLOCK;
}

/** The bytes in use, from a running tally, so that no save has to measure the store. */
export function storeSize(): number {
  const lines = readText(storePath("size"))?.split("\n") ?? [];
  return Math.max(0, lines.reduce((total, line) => total + (Number(line) || 0), 0));
}

/** Adds to the tally. One short append is atomic, so workers need no lock for it. */
export function addToStoreSize(bytes: number): void {
  Deno.writeTextFileSync(storePath("size"), `${bytes}\n`, { append: true, mode: 0o600 });
}

/** Replaces the tally with a measured size, and notes the time. Hold the lock exclusively. */
export function recordPrune(bytes: number): void {
  Deno.writeTextFileSync(storePath("size"), `${bytes}\n`, { mode: 0o600 });
  Deno.writeTextFileSync(storePath("pruned"), new Date().toISOString(), { mode: 0o600 });
}

/** When the store was last pruned, or else made. */
export function lastPruned(): Date | undefined {
  const modified = (name: string) => ifExists(() => Deno.statSync(storePath(name)).mtime);
  return modified("pruned") ?? modified("version") ?? undefined;
}

/** The space that the files in a folder take. */
export function folderSize(folder: string): number {
  return walkFiles(folder).reduce((total, [, info]) => total + sizeOnDisk(info), 0);
}
