// A pickup notes what it is about to write. If it is killed, the next one can then tell the files
// that were left halfway from edits that the user has made since.
import { asLines, type GitPath, quotePath } from "../git/git_path.ts";
import { readObjects } from "../git/objects.ts";
import type { Plan } from "../restore/plan_types.ts";
import { keyedByPath } from "../snapshot/path_state.ts";
import { type Change, fileOf } from "../snapshot/snapshot.ts";
import { toByteString } from "../system/bytes.ts";
import type { Arrival } from "./arrival.ts";
import type { UnfinishedPickup } from "./transfer_record.ts";

/** Git writes one file at a time unless told otherwise, so few can be torn. */
const MOST_TORN = 64;

/** The note for a plan, which carries on from that of any `earlier` attempt. */
export function unfinishedPickup(
  { steps, repositories, captured }: Plan,
  { commit, stayed, earlier }: {
    commit: string;
    stayed: GitPath[];
    earlier: UnfinishedPickup | undefined;
  },
): UnfinishedPickup {
  const present = keyedByPath(captured.snapshot.repositories[0].changes);
  const files = new Map(earlier?.files);
  for (const path of new Set([...steps.keys(), ...repositories[0]?.index.keys() ?? []])) {
    const { from = fileOf(present.get(path)), to } = steps.get(path) ?? {};
    const oids = [files.get(path) ?? [], from?.oid ?? [], to?.oid ?? []].flat();
    files.set(path, [...new Set(oids)]);
  }
  const since = earlier?.commit === commit ? earlier.since : Date.now();
  return { commit, since, stayed, files: [...files] };
}

/** The paths among the changes that are as the killed pickup left them. */
export async function leftHalfway(
  changes: Change[],
  { unfinished, arrival }: { unfinished: UnfinishedPickup | undefined; arrival: Arrival },
): Promise<Set<GitPath>> {
  const known = new Map(unfinished?.files);
  const isKnown = ({ path, base }: Change, oid: string | undefined) =>
    oid === undefined || oid === base?.oid || known.get(path)!.includes(oid);
  const touched = changes.filter(({ path }) => known.has(path));
  const left = new Set(touched.map(({ path }) => path));
  const unknown = touched.filter((change) => !isKnown(change, fileOf(change)?.oid));
  if (unknown.length === 0) return left;
  const filtered = await arrival.repository.git.lines(["hash-object", "--stdin-paths"], {
    input: asLines(unknown.map(({ path }) => quotePath(path))),
    // It stops at a link that leads nowhere.
    accept: [128],
  });
  const edited = unknown.filter((change, at) => !isKnown(change, filtered[at] ?? ""));
  for (const change of edited) {
    const oids = [fileOf(change)!.oid, ...known.get(change.path)!.slice(-1)];
    const [written, whole] = edited.length > MOST_TORN ? [] : await Array.fromAsync(
      readObjects(arrival.reader, oids),
      ([, content]) => toByteString(content),
    );
    if (!whole?.startsWith(written!)) left.delete(change.path);
  }
  return left;
}
