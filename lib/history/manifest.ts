import * as z from "zod";
import { SessionNotes } from "../document/session_notes.ts";
import { Oid, Snapshot } from "../snapshot/snapshot.ts";
import { Failure } from "../system/failure.ts";
import { readText } from "../system/files.ts";
import { parseJson } from "../system/json.ts";
import { sha256 } from "../system/sha256.ts";
import { folderOf, type Receipt } from "./receipt.ts";

export const MANIFEST_FILE = "manifest.jsonl";

const oidOrNone = z.nullable(Oid);

/** What a restore does to one repository's HEAD and branches. */
export const HeadMove = z.object({
  head: oidOrNone,
  branch: z.nullable(z.string()),
  branches: z.array(z.object({ name: z.string(), from: oidOrNone, to: oidOrNone })),
});
export type HeadMove = z.infer<typeof HeadMove>;

/** What the restore that followed a safety save set out to do, so that it can be reversed. */
export const Undo = z.object({
  /** Every file that it wrote, deleted or took out of the index. */
  touched: z.array(z.string()),
  /** Those that did not exist before. */
  created: z.array(z.string()),
  /** By the repository's prefix. */
  moves: z.record(z.string(), z.extend(HeadMove, { created: z.boolean() })),
});
export type Undo = z.infer<typeof Undo>;

const Manifest = z.object({
  snapshot: Snapshot,
  session: z.optional(SessionNotes),
  undo: z.optional(Undo),
});
/** All that a checkpoint records besides its content. */
export type Manifest = z.infer<typeof Manifest>;

/** Two lines of JSON: the checksum of the second, and the manifest. */
export async function formatManifest(manifest: Manifest): Promise<string> {
  const body = JSON.stringify(manifest);
  return `"${await sha256(body)}"\n${body}\n`;
}

/** A checkpoint's manifest, or `undefined` if it is missing or damaged. */
export async function tryReadManifest(receipt: Receipt): Promise<Manifest | undefined> {
  const [checksum, body = ""] = readText(`${folderOf(receipt)}/${MANIFEST_FILE}`)?.split("\n") ??
    [];
  if (parseJson(checksum) === await sha256(body)) return Manifest.safeParse(parseJson(body)).data;
}

/** A checkpoint's manifest; a damaged one is a failure. */
export async function readManifest(receipt: Receipt): Promise<Manifest> {
  const manifest = await tryReadManifest(receipt);
  if (manifest) return manifest;
  throw new Failure(`Cannot read checkpoint ${receipt.id}: its manifest is damaged`, {
    hint: "Choose another one from `specweave checkpoint list`",
  });
}
