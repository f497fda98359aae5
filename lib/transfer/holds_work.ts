// Whether a line of commits has taken a handoff's work in. Ancestry alone cannot tell: the edits
// were never a commit of anybody's branch, and they are often squashed, and then reworked.
import type { Git } from "../git/git.ts";
import { asLines, type GitPath } from "../git/git_path.ts";
import { type Difference, rawDiff, readObjects, sameEntry } from "../git/objects.ts";
import { toByteString } from "../system/bytes.ts";
import type { Handoff } from "./handoff_commit.ts";

interface Options {
  tip: string;
  reader: Git;
  /** The empty tree, for a handoff from before the first commit. */
  nothing: string;
  /** Bookkeeping is not work. */
  isWork(path: GitPath): boolean;
  /** Only the very same content counts. */
  exactly?: boolean;
}

const MOST = { commits: 1000, reworkedFiles: 200, versions: 5 };

/** Whether each file that a handoff changes, in commits or edits, has had that change under `tip`. */
export async function holdsWork({ commit, base }: Handoff, options: Options): Promise<boolean> {
  const { tip, reader, nothing, isWork, exactly } = options;
  const fork = await reader.text(["merge-base", commit, tip], { accept: [1] });
  if (fork === commit) return true;
  if (fork === tip) return false;
  const work = (await rawDiff(reader, ["diff-tree", "-r", fork || base || nothing, commit]))
    .filter(({ path }) => isWork(path));
  if (work.length === 0) return false;
  const later = await reader.lines(["rev-list", `-${MOST.commits}`, tip, `^${commit}`]);
  const args = ["diff-tree", "--stdin", "-r", "-m", "--root", "--no-commit-id"];
  const versions = Map.groupBy(
    await rawDiff(reader, args, { input: asLines(later.reverse()) }),
    ({ path }) => path,
  );
  if (work.some(({ path }) => !versions.has(path))) return false;
  const reworked = work.filter(({ path, to }) =>
    !versions.get(path)!.some((version) => sameEntry(version.to, to))
  );
  if (reworked.length > (exactly ? 0 : MOST.reworkedFiles)) return false;
  for (const edit of reworked) {
    if (!await hasMostOf(edit, { versions: versions.get(edit.path)!, reader })) return false;
  }
  return true;
}

/** Whether one of a file's first later versions, or its last, has most of an edit's line changes. */
async function hasMostOf(
  { from, to }: Difference,
  { versions, reader }: { versions: Difference[]; reader: Git },
): Promise<boolean> {
  const tried = [...versions.slice(0, MOST.versions), versions.at(-1)!]
    .flatMap(({ to }) => to?.oid ?? []);
  const oids = new Set([...tried, from?.oid ?? [], to?.oid ?? []].flat());
  const lines = new Map<string | undefined, Set<string>>([[undefined, new Set()]]);
  for await (const [oid, content] of readObjects(reader, [...oids])) {
    const all = toByteString(content).split("\n").map((line) => line.trim());
    lines.set(oid, new Set(all.filter((line) => /[\w\x80-\xff]/.test(line))));
  }
  const [before, after] = [lines.get(from?.oid), lines.get(to?.oid)];
  if (!before || !after) return false;
  const [added, removed] = [after.difference(before), before.difference(after)];
  return tried.flatMap((oid) => lines.get(oid) ?? []).some((version) =>
    added.intersection(version).size + removed.difference(version).size >
      (added.size + removed.size) / 2
  );
}
