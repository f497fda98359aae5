// Whether commits that no ref reaches any more live on in another form.
import { type Git, GitFailure } from "../../git/git.ts";
import { asFile, type Difference, EMPTY_TREE, rawDiff } from "../../git/objects.ts";
import { range } from "../../git/range.ts";
import { keyedByPath } from "../../snapshot/path_state.ts";
import { fileOf, type RepositorySnapshot } from "../../snapshot/snapshot.ts";
import type { WorktreeHistory } from "../worktree_history.ts";
import { hasAnyOf, keptCommits, presentRefs, tipsOf } from "./kept_commits.ts";
import { orNothing, versionsIn, withTexts } from "./read_texts.ts";
import { isSameText, surviving } from "./words.ts";

/** One repository at two moments. */
export interface RefSearch {
  before: RepositorySnapshot;
  after: RepositorySnapshot;
  history: WorktreeHistory;
}

/** What tells a commit's rewritten copy from other commits. */
export interface Commit {
  oid: string;
  parents: string[];
  /** An amended or rebased commit keeps its author's time. */
  authored: string;
  subject: string;
}

type Reading = RefSearch & { reader: Git };

/** What a file without words, such as an image, weighs against words. */
const FILE_WEIGHT = 10;
const MOST = { commits: 5000, reworded: 20, paths: 50, merges: 50 };

/** Whether commits were amended, rebased, squashed or turned back into edits. */
export async function wereRewritten(vanished: Commit[], search: Reading): Promise<boolean> {
  const { before, after, history, reader } = search;
  const bases = before.history?.bases ?? [];
  const without = [...tipsOf(before), ...bases];
  const made = await listCommits(reader, { tips: tipsOf(after), without }) ?? [];
  const copies = Map.groupBy(made, ({ authored, subject }) => `${authored} ${subject}`);
  const rest = vanished.filter(({ authored, subject }) =>
    !copies.get(`${authored} ${subject}`)?.pop()
  );
  if (rest.length === 0) return true;
  // A new `.git` with the same files in it is no squash: the history went with the old one.
  const [parent] = vanished.at(-1)!.parents;
  const known = [vanished[0]!.oid, parent ?? [], tipsOf(before), bases].flat();
  if (after.git && !await hasAnyOf(known, { part: after, history })) return false;
  if (await wereReworded(rest, { made: [...copies.values()].flat(), reader })) return true;

  const base = parent ?? EMPTY_TREE[before.format];
  const changes = await rawDiff(reader, ["diff-tree", "-r", base, vanished[0]!.oid])
    .catch(orNothing);
  if (changes.length === 0) return made.length > 0;
  if (await areKept(changes, search)) return true;
  const merges = parent ? await commitsTouching(changes, { ...search, since: parent }) : [];
  return merges.length > 0 && await areKept(changes, { ...search, commits: merges });
}

/** Whether most of what some changes added is in the files, the index or a commit. */
export async function areKept(
  all: Difference[],
  { after, history, reader, commits }: Reading & { commits?: string[] },
): Promise<boolean> {
  const changes = all.filter(({ to }) => asFile(to));
  const edits = keyedByPath(after.changes);
  const committed = await versionsIn(commits ?? await keptCommits(after, history), {
    reader,
    paths: all.map(({ path }) => path),
  });
  const laterOf = ({ path }: Difference) =>
    [fileOf(edits.get(path)) ?? [], edits.get(path)?.staged ?? [], committed.get(path) ?? []]
      .flat();
  if (changes.length === 0) {
    return all.length > 0 &&
      all.every((change) =>
        edits.get(change.path)?.disk === "absent" || laterOf(change).length === 0
      );
  }
  const sum = { own: 0, kept: 0 };
  const versionsOf = (change: Difference) => [change.from, change.to, ...laterOf(change)];
  for await (const [change, texts] of withTexts(changes, { reader, versionsOf })) {
    const [base, written] = [texts(change.from).content, texts(change.to).content];
    const own = surviving({ base, written, later: "" }).own || FILE_WEIGHT;
    const keptIn = (later: { oid: string }) =>
      later.oid === change.to!.oid || isSameText(written, texts(later).content)
        ? own
        : surviving({ base, written, later: texts(later).content }).kept;
    sum.own += own;
    sum.kept += Math.max(0, ...laterOf(change).map(keptIn));
  }
  // Stricter than for a file: nobody edits a commit by throwing a third of it away.
  return sum.kept >= sum.own * 0.75;
}

/** The commits of a range, newest first; `undefined` if what they build on is not to be had. */
export async function listCommits(
  reader: Git,
  commits: { tips: string[]; without: string[] },
): Promise<Commit[] | undefined> {
  try {
    const format = [
      "--no-commit-header",
      "--format=%H %at %P%x00%s",
      "--topo-order",
      `--max-count=${MOST.commits}`,
    ];
    const lines = await reader.lines(["rev-list", ...format, "--ignore-missing", "--stdin"], {
      input: range(commits),
    });
    return lines.map((line) => {
      const [facts, subject = ""] = line.split("\0");
      const [oid, authored, ...parents] = facts!.trim().split(" ");
      return { oid: oid!, authored: authored!, parents, subject };
    });
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
  }
}

/** Whether each has a copy under a new subject. Unrelated commits can share a second, but not files too. */
async function wereReworded(
  vanished: Commit[],
  { made, reader }: { made: Commit[]; reader: Git },
): Promise<boolean> {
  const byTime = Map.groupBy(made, ({ authored }) => authored);
  const pairs = vanished.map((commit) => [commit, byTime.get(commit.authored)?.shift()]);
  if (pairs.some(([, copy]) => !copy)) return false;
  const pathsOf = async (commit: Commit | undefined) => {
    const diff = ["diff-tree", "-r", "--root", "--no-commit-id", commit!.oid];
    return new Set((await rawDiff(reader, diff).catch(orNothing)).map(({ path }) => path));
  };
  for (const pair of pairs.slice(0, MOST.reworded)) {
    const [was, now] = await Promise.all(pair.map(pathsOf));
    if (was!.size > 0 && was!.isDisjointFrom(now!)) return false;
  }
  return true;
}

/** The first commits since one to touch the same files: a squash merge whose lines have changed again. */
async function commitsTouching(
  changes: Difference[],
  { after, history, reader, since }: Reading & { since: string },
): Promise<string[]> {
  const tips = [...tipsOf(after), ...await presentRefs(after, history)];
  const paths = changes.map(({ path }) => path).filter((path) => !/[\r\n]/.test(path));
  const input = `${range({ tips, without: [since] })}--\n${
    paths.slice(0, MOST.paths).join("\n")
  }\n`;
  const list = ["rev-list", "--reverse", "--ignore-missing", "--stdin"];
  return (await reader.lines(list, { input }).catch(orNothing)).slice(0, MOST.merges);
}
