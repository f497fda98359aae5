import * as z from "zod";
import type { Repository } from "../git/repository.ts";
import { type Change, fileOf } from "../snapshot/snapshot.ts";
import { readJson } from "../system/json.ts";
import { writeAtomic } from "../system/write_atomic.ts";

const TransferRecord = z.object({
  /** The handoffs that this worktree pushed or picked up, oldest first. */
  commits: z.array(z.string()),
  /** The checkout as it was at the last of those that went through. */
  last: z.optional(z.object({
    direction: z.enum(["out", "in"]),
    commit: z.string(),
    branch: z.nullable(z.string()),
    /** Each edit that travelled, as its {@linkcode editKey}. */
    edits: z.array(z.string()),
    stayed: z.array(z.string()),
  })),
  /** A pickup that has begun to write and has not ended. */
  unfinished: z.optional(z.object({
    commit: z.string(),
    /** When the first attempt at it began. */
    since: z.number(),
    stayed: z.array(z.string()),
    /** Each path that it touches, with the blobs that it finds or puts there. */
    files: z.array(z.tuple([z.string(), z.array(z.string())])),
  })),
});
/** What a worktree remembers of its transfers. It lies in `.git`, so that a new clone starts afresh. */
export type TransferRecord = z.infer<typeof TransferRecord>;
/** The state in which a transfer left the checkout. */
export type LastTransfer = Omit<NonNullable<TransferRecord["last"]>, "commit">;
/** What a pickup notes before it writes. */
export type UnfinishedPickup = NonNullable<TransferRecord["unfinished"]>;

const MAX_COMMITS = 500;

/** The worktree's record; empty if it has none. */
export function readTransfers(repository: Repository): TransferRecord {
  return readJson(recordPath(repository), TransferRecord) ?? { commits: [] };
}

/** Adds a handoff to the record, and with `last` the state of the checkout, which ends any pickup. */
export async function recordTransfer(
  repository: Repository,
  { commit, last }: { commit: string; last?: LastTransfer },
): Promise<void> {
  const record = readTransfers(repository);
  const commits = [...new Set([...record.commits, commit])].slice(-MAX_COMMITS);
  await writeAtomic(
    recordPath(repository),
    JSON.stringify(last ? { commits, last: { ...last, commit } } : { ...record, commits }),
  );
}

/** Notes that a pickup is under way, or with `undefined` that none is. */
export async function recordUnfinished(
  repository: Repository,
  unfinished: UnfinishedPickup | undefined,
): Promise<void> {
  const record = { ...readTransfers(repository), unfinished };
  await writeAtomic(recordPath(repository), JSON.stringify(record));
}

/** Equal for two changes that leave a path the same, on disk and in the index. */
export function editKey(change: Change): string {
  const [{ path, staged }, file] = [change, fileOf(change)];
  return JSON.stringify([path, file?.mode, file?.oid, staged?.map(({ mode, oid }) => mode + oid)]);
}

function recordPath({ gitDir }: Repository): string {
  return `${gitDir}/specweave-transfers.json`;
}
