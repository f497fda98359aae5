import { decode } from "../system/bytes.ts";
import type { Git } from "../git/git.ts";
import { displayPath, type GitPath, outside } from "../git/git_path.ts";
import { readBlob, sameEntry } from "../git/objects.ts";
import { isLedger } from "../frameworks/specweave/ledger_merge.ts";
import { operationName } from "../git/operation.ts";
import { type Change, fileOf, isWork, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import { asObject, parseJson } from "../system/json.ts";
import { listSome } from "../system/text.ts";
import type { Handoff } from "./handoff_commit.ts";
import { refusal } from "./incoming.ts";
import { editKey, type TransferRecord } from "./transfer_record.ts";

interface Options {
  handoff: Handoff;
  incoming: Change[];
  /** The paths that differ between the present HEAD and the new one. */
  committed: Set<GitPath>;
  last: TransferRecord["last"];
  reader: Git;
}

/**
 * The checkout's own edits that stay as they are through a pickup. Edits that are safe on the
 * remote give way, and any others make the checkout dirty, which is a refusal.
 */
export async function editsToKeep(
  current: RepositorySnapshot,
  options: Options,
): Promise<Change[]> {
  const { handoff, committed, last, reader } = options;
  const doing = operationName(current.operation);
  if (doing) {
    throw refusal(handoff, {
      cause: `a ${doing} is in progress`,
      hint: `Finish it, or run \`git ${doing} --abort\`, then pick up again`,
    });
  }
  const incoming = new Map(options.incoming.map((change) => [change.path, change]));
  // What was picked up gives way only to a later handoff of the same work.
  const travelled = new Set(
    last?.direction === "out" || last?.branch === handoff.branch ? last.edits : [],
  );
  const wasTaken = outside(last?.stayed.filter(Boolean) ?? []);
  const kept: Change[] = [];
  const dirty: GitPath[] = [];
  for (const change of current.changes.filter(isWork)) {
    const { path, flag, staged } = change;
    const isContested = incoming.has(path) || committed.has(path);
    const isArriving = incoming.has(path) && !staged &&
      sameEntry(fileOf(change), fileOf(incoming.get(path)));
    if (isLedger(path) || await isOnlyStamped(change, reader)) {
      if (!isContested) kept.push(change);
    } else if (!isArriving && !travelled.has(editKey(change))) {
      const staysHere = !wasTaken(path) || (flag && flag !== "intent-to-add");
      if (staysHere && !isContested) kept.push(change);
      else dirty.push(path);
    }
  }
  if (dirty.length === 0) return kept;
  throw refusal(handoff, {
    cause: `this checkout has uncommitted changes (${listSome(dirty.map(displayPath))})`,
    hint:
      "Run `git stash --include-untracked` or commit them, then pick up again; --no-apply only shows the handoff",
  });
}

/** Whether the only edit to an increment's metadata is the one that comes with a ledger append. */
async function isOnlyStamped(change: Change, reader: Git): Promise<boolean> {
  const [{ path, base }, file] = [change, fileOf(change)];
  if (!/(^|\/)\.specweave\/increments\/[^/]+\/metadata\.json$/.test(path) || !base || !file) {
    return false;
  }
  const [before, after] = await Promise.all([base, file].map(async ({ oid }) => {
    const { updated: _, lastActivity: __, ...rest } =
      asObject(parseJson(decode(await readBlob(reader, oid)))) ?? { oid };
    return rest;
  }));
  return JSON.stringify(after?.status === "active" ? { ...before, status: "active" } : before) ===
    JSON.stringify(after);
}
