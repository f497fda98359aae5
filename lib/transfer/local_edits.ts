import type { Git } from "../git/git.ts";
import { foldersOf, type GitPath, outside } from "../git/git_path.ts";
import { readBlob, sameEntry } from "../git/objects.ts";
import { type Change, fileOf, isWork, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import { decode } from "../system/bytes.ts";
import type { Arrival } from "./arrival.ts";
import { dirtyRefusal, refuseOperation } from "./dirty_refusal.ts";
import type { Frameworks, TransferContext } from "./frameworks.ts";
import type { Incoming } from "./refusal.ts";
import { editKey, type TransferRecord } from "./transfer_record.ts";
import { leftHalfway } from "./unfinished_pickup.ts";

interface Options {
  current: RepositorySnapshot;
  handoff: Incoming;
  arrival: Arrival;
  incoming: Change[];
  /** The paths that differ between the present HEAD and the new one. */
  committed: GitPath[];
  record: TransferRecord;
  /** Any edit may stay that the handoff does not touch. */
  keep: boolean;
}

/**
 * The checkout's own edits that stay as they are through a pickup. Edits that are safe on the
 * remote give way, and any others make the checkout dirty, which is a refusal.
 */
export async function editsToKeep(context: TransferContext, options: Options): Promise<Change[]> {
  const { current, handoff, arrival, committed, record: { last, unfinished }, keep } = options;
  refuseOperation(handoff, current.operation);
  const { extensions: { growing }, frameworks: { stamped }, directory } = context;
  const incoming = new Map(options.incoming.map((change) => [change.path, change]));
  const isContested = overlapping([...incoming.keys(), ...committed]);
  // What was picked up gives way only to a later handoff of the same work.
  const travelled = new Set(
    last?.direction === "out" || last?.branch === handoff.branch ? last.edits : [],
  );
  const wasTaken = outside([...last?.stayed ?? [], ...unfinished?.stayed ?? []].filter(Boolean));
  const edits = current.changes.filter(isWork);
  const halfway = await leftHalfway(edits, { unfinished, arrival });
  const kept: Change[] = [];
  const dirty: Change[] = [];
  for (const change of edits) {
    const { path, flag, staged } = change;
    if (halfway.has(path)) continue;
    if (growing.includes(path) || await isOnlyStamped(change, { stamped, git: arrival.reader })) {
      if (!isContested(path)) kept.push(change);
      continue;
    }
    const isArriving = incoming.has(path) && !staged &&
      sameEntry(fileOf(change), fileOf(incoming.get(path)));
    if (isArriving || travelled.has(editKey(change))) continue;
    const staysHere = keep || !wasTaken(path) || (flag && flag !== "intent-to-add");
    (staysHere && !isContested(path) ? kept : dirty).push(change);
  }
  if (dirty.length === 0) return kept;
  const canKeep = !dirty.some(({ path }) => isContested(path));
  const { repository } = arrival;
  throw dirtyRefusal(handoff, { dirty, edits, canKeep, repository, directory });
}

/** A test for paths that are one of those given, or lie in one, or hold one. */
function overlapping(paths: GitPath[]): (path: GitPath) => boolean {
  const files = new Set(paths);
  const folders = new Set(paths.flatMap(foldersOf));
  return (path) =>
    files.has(path) || folders.has(`${path}/`) ||
    foldersOf(path).some((folder) => files.has(folder.slice(0, -1)));
}

async function isOnlyStamped(
  change: Change,
  { stamped, git }: { stamped: Frameworks["stamped"]; git: Git },
): Promise<boolean> {
  const [{ path, base }, file] = [change, fileOf(change)];
  if (!stamped.includes(path) || !base || !file) return false;
  const textOf = async (oid: string) => decode(await readBlob(git, oid));
  return stamped.isOnlyStamp(await textOf(base.oid), await textOf(file.oid));
}
