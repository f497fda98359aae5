import type { Git } from "../git/git.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import {
  asFile,
  describeObjects,
  EMPTY_TREE,
  type Entry,
  rawDiff,
  sameEntry,
} from "../git/objects.ts";
import type { GrowingFiles } from "../restore/plan_types.ts";
import { checkedOut } from "../snapshot/path_state.ts";
import type { Change } from "../snapshot/snapshot.ts";
import { listSome } from "../system/text.ts";
import type { Arrival } from "./arrival.ts";
import { inTheWay } from "./choose_head.ts";
import { type Incoming, untrusted } from "./refusal.ts";

/** The handoff's edits as changes to `head`, which is its base or a later commit. */
export async function incomingChanges(
  handoff: Incoming,
  { arrival, head, growing }: { arrival: Arrival; head: string | null; growing: GrowingFiles },
): Promise<Change[]> {
  const { commit, staged, intentToAdd } = handoff;
  const { repository: { format }, reader } = arrival;
  const base = handoff.base ?? EMPTY_TREE[format];
  const differences = (to: string) => rawDiff(reader, ["diff-tree", "-r", base, to]);
  const edits = new Map((await differences(commit)).map((edit) => [edit.path, edit]));
  const committed = head && head !== base ? await differences(head) : [];
  const paths = new Set([...edits.keys(), ...staged.keys()]);
  const blobs = new Set([...staged.values()].flat().flatMap((entry) => asFile(entry)?.oid ?? []));
  const found = await describeObjects(reader, blobs);
  if (blobs.values().some((oid) => found.get(oid)?.type !== "blob")) {
    throw untrusted(handoff, "its staged content is missing");
  }

  const unedited = await entriesIn(base, { paths: paths.difference(edits), reader });
  const later = new Map(committed.map(({ path, to }) => [path, to]));
  const marked = new Set(intentToAdd);
  const conflicts: GitPath[] = [];
  const changes = [...paths].flatMap((path): Change[] => {
    const { from, to } = edits.get(path) ?? { from: unedited.get(path), to: unedited.get(path) };
    const isOvertaken = later.has(path) && !growing.includes(path);
    if (isOvertaken && !sameEntry(later.get(path), to)) conflicts.push(path);
    if (isOvertaken) return [];
    return [{
      path,
      base: later.has(path) ? later.get(path) : from,
      staged: staged.get(path),
      disk: checkedOut(to) ?? "absent",
      flag: marked.has(path) ? "intent-to-add" : undefined,
    }];
  });
  if (conflicts.length === 0) return changes;
  const names = listSome(conflicts.map(displayPath));
  const cause = `your ${handoff.branch} has later commits that also change ${names}`;
  throw await inTheWay(handoff, { arrival, cause });
}

async function entriesIn(
  tree: string,
  { paths, reader }: { paths: Set<GitPath>; reader: Git },
): Promise<Map<GitPath, Entry>> {
  const records = paths.size > 0 ? await reader.records(["ls-tree", "-r", "-z", tree]) : [];
  return new Map(records.flatMap((record) => {
    const [, mode, oid, path] = /^(\d+) \w+ (\w+)\t(.*)/s.exec(record)!;
    return paths.has(path!) ? [[path!, { mode: mode!, oid: oid! }]] : [];
  }));
}
