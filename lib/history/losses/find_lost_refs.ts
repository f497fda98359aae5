import { type Git, GitFailure } from "../../git/git.ts";
import { asFile, type Difference, EMPTY_TREE, rawDiff } from "../../git/objects.ts";
import { range } from "../../git/range.ts";
import type { LostWork } from "../../snapshot/loss.ts";
import { keyedByPath } from "../../snapshot/path_state.ts";
import { fileOf, type RepositorySnapshot } from "../../snapshot/snapshot.ts";
import type { WorktreeHistory } from "../worktree_history.ts";
import { keptCommits, presentRefs, tipsOf } from "./kept_commits.ts";
import { orNothing, versionsIn, withTexts } from "./read_texts.ts";
import { isSameText, surviving } from "./words.ts";

/** One repository at two moments. */
export interface RefSearch {
  before: RepositorySnapshot;
  after: RepositorySnapshot;
  history: WorktreeHistory;
}

interface Commit {
  oid: string;
  parents: string[];
  /** An amended or rebased commit keeps its author's time. */
  authored: string;
}

/** What a file without words, such as an image, weighs against words. */
const FILE_WEIGHT = 10;
const MOST_COMMITS = 5000;

/** The unpushed commits and the stashes that are gone, and whose changes are nowhere else. */
export async function findLostRefs(search: RefSearch): Promise<LostWork[]> {
  const { before, after, history } = search;
  const { prefix, head, branch, others } = before;
  const now = new Set(tipsOf(after));
  // The commits that a rebase has made so far are copies.
  const isOwnHead = head && before.history?.unpushed &&
    !(branch === null && Object.keys(before.operation).length > 0);
  const branches = [...isOwnHead ? [{ name: branch, tip: head }] : [], ...others?.branches ?? []]
    .filter(({ tip }) => !now.has(tip));
  const stashes = others?.stashes.filter(({ oid }) => !now.has(oid)) ?? [];
  if (branches.length + stashes.length === 0) return [];
  const reader = history.reader(before);
  const bases = [...before.history?.bases ?? [], ...others?.bases ?? []];
  const kept = [...now, ...await presentRefs(after, history), ...bases];
  const lost: LostWork[] = [];
  for (const { name, tip } of branches) {
    const vanished = await listCommits(reader, { tips: [tip], without: kept });
    if (
      vanished?.length === 0 || (vanished && await wereRewritten(vanished, { ...search, reader }))
    ) continue;
    lost.push({
      kind: "commits",
      prefix,
      branch: name,
      tip,
      count: vanished?.length ?? before.history?.unpushed ?? 1,
    });
  }
  for (const stash of stashes) {
    const tracked = await rawDiff(reader, ["diff-tree", "-r", `${stash.oid}^`, stash.oid]).catch(
      orNothing,
    );
    const untracked = await rawDiff(reader, [
      "diff-tree",
      "-r",
      EMPTY_TREE[before.format],
      `${stash.oid}^3`,
    ]).catch(orNothing);
    if (!await areKept([...tracked, ...untracked], { ...search, reader })) {
      lost.push({ kind: "stash", prefix, ...stash });
    }
  }
  return lost;
}

/** Whether commits were amended, rebased, squashed or turned back into edits. */
async function wereRewritten(
  vanished: Commit[],
  search: RefSearch & { reader: Git },
): Promise<boolean> {
  const { before, after, reader } = search;
  const without = [...tipsOf(before), ...before.history?.bases ?? []];
  const made = await listCommits(reader, { tips: tipsOf(after), without }) ?? [];
  const times = new Set(made.map(({ authored }) => authored));
  if (made.length >= vanished.length && vanished.every(({ authored }) => times.has(authored))) {
    return true;
  }
  const base = vanished.at(-1)!.parents[0] ?? EMPTY_TREE[before.format];
  const changes = await rawDiff(reader, ["diff-tree", "-r", base, vanished[0]!.oid]).catch(
    orNothing,
  );
  return changes.length > 0 ? await areKept(changes, search) : made.length > 0;
}

/** Whether most of what some changes added is in the files, the index or a commit. */
async function areKept(
  all: Difference[],
  { after, history, reader }: RefSearch & { reader: Git },
): Promise<boolean> {
  const changes = all.filter(({ to }) => asFile(to));
  const edits = keyedByPath(after.changes);
  const committed = await versionsIn(await keptCommits(after, history), {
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
async function listCommits(
  reader: Git,
  commits: { tips: string[]; without: string[] },
): Promise<Commit[] | undefined> {
  try {
    const format = [
      "--no-commit-header",
      "--format=%H %at %P",
      "--topo-order",
      `--max-count=${MOST_COMMITS}`,
    ];
    const lines = await reader.lines(["rev-list", ...format, "--ignore-missing", "--stdin"], {
      input: range(commits),
    });
    return lines.map((line) => line.trim().split(" ")).map(([oid, authored, ...parents]) => ({
      oid: oid!,
      authored: authored!,
      parents,
    }));
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
  }
}
