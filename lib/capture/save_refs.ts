// Saves the commits that only this clone has. It runs only when a ref has changed.
import { describeObjects, readRefs } from "../git/objects.ts";
import { listObjects, range } from "../git/range.ts";
import { mainRemote, type Repository, shallowCommits } from "../git/repository.ts";
import { listStashes } from "../git/stashes.ts";
import { redactQuickly } from "../secrets/redact_quickly.ts";
import type { SavedCommits } from "../snapshot/snapshot.ts";
import { sha256 } from "../system/sha256.ts";
import type { Job } from "./job.ts";
import { lfsPointersIn, usesLfs } from "./lfs.ts";
import type { SavedRefs } from "./save_cache.ts";
import { storeCommits } from "./store_commits.ts";

interface Options {
  job: Job;
  /** HEAD, and the commits that an operation in progress needs. */
  tips: string[];
  previous: SavedRefs | undefined;
}

/** The refs as read, and what the pool holds of them. */
interface Refs extends Options {
  repository: Repository;
  /** The tip of the remote's default branch, if it has one, and of all remote branches. */
  trunk: string[];
  pushed: string[];
  known: SavedCommits[];
}

const NEWEST_SHOWN = 5;
const MAX_SUBJECT_LENGTH = 100;

/** Saves HEAD's commits, the other branches and the stashes, as far as they changed and fit. */
export async function saveRefs(
  repository: Repository,
  options: Options,
): Promise<Omit<SavedRefs, "folders" | "tips" | "branch">> {
  const { job, tips, previous } = options;
  const all = await readRefs(repository.git, ["refs/heads/", "refs/remotes/", "refs/stash"]);
  const remote = [...all].filter(([ref]) => ref.startsWith("refs/remotes/"));
  const trunk = ["HEAD", "main", "master"]
    .flatMap((name) => all.get(`refs/remotes/${mainRemote(repository)}/${name}`) ?? []).slice(0, 1);
  const refs: Refs = {
    ...options,
    repository,
    trunk: job.commits === "all" ? [] : trunk,
    pushed: [...new Set(remote.map(([, oid]) => oid))],
    known: previous
      ? [previous.history ?? [], previous.others ?? []].flat()
      : await job.sharedCommits?.() ?? [],
  };
  const keyOf = (own: unknown) =>
    sha256(JSON.stringify([own, remote, refs.trunk, shallowCommits(repository)]));
  const historyKey = await keyOf(tips);
  const { history, shortfall } = previous?.historyKey === historyKey && !previous.shortfalls.history
    ? { history: previous.history, shortfall: undefined }
    : await saveHistory(refs);

  const branches = [...all].filter(([ref]) => ref.startsWith("refs/heads/"))
    .map(([ref, tip]) => ({ name: ref.slice("refs/heads/".length), tip }))
    .filter(({ name }) => name !== repository.branch);
  const stashes = all.has("refs/stash") ? await listStashes(repository.git) : [];
  const othersKey = await keyOf([branches, stashes]);
  if (previous?.othersKey === othersKey && !previous.shortfalls.others) {
    return {
      historyKey,
      history,
      othersKey,
      others: previous.others,
      shortfalls: { history: shortfall },
    };
  }
  const unpushed = await withUnpushedCommits(branches, refs);
  const otherTips = [
    ...new Set([...unpushed.map(({ tip }) => tip), ...stashes.map(({ oid }) => oid)]),
  ];
  const known = [...refs.known, ...history ? [history] : []];
  const { saved, isWhole } = otherTips.length > 0
    ? await storeWhatFits(otherTips, { ...refs, known })
    : { saved: undefined, isWhole: true };
  const others = saved && { ...saved, branches: unpushed, stashes };
  const tooMany = !isWhole && !saved
    ? `its other branches and stashes are ${job.budget.tooMuch}`
    : undefined;
  return {
    historyKey,
    history,
    othersKey,
    others,
    shortfalls: { history: shortfall, others: tooMany },
  };
}

/** HEAD's commits that the remote's default branch lacks, since other remote branches can vanish. */
async function saveHistory(refs: Refs) {
  const { repository, job, trunk, pushed } = refs;
  const { git, head } = repository;
  if (!head) return { history: undefined, shortfall: undefined };
  const tips = refs.tips.length > 1 ? [...(await describeObjects(git, refs.tips)).keys()] : [head];
  const nothing = { tips, bases: tips, shallow: [] };
  if (tips.every((tip) => tip === trunk[0])) {
    return { history: { ...nothing, unpushed: 0, newest: [], lfs: [] }, shortfall: undefined };
  }
  const input = range({ tips: [head], without: pushed });
  const [count, subjects, { saved, isWhole }] = await Promise.all([
    git.text(["rev-list", "--count", "--stdin"], { input }),
    git.lines(["rev-list", `-${NEWEST_SHOWN}`, "--oneline", "--stdin"], { input }),
    storeWhatFits(tips, refs),
  ]);
  const lfs = saved && usesLfs(repository)
    ? await lfsPointersIn(git, [...(await listObjects(git, { tips, without: saved.bases })).keys()])
    : [];
  const newest = subjects.map((line) => redactQuickly(line, MAX_SUBJECT_LENGTH));
  const what = saved ? "commits of other remote branches" : "its commits";
  return {
    history: { ...saved ?? nothing, unpushed: Number(count), newest, lfs },
    shortfall: isWhole ? undefined : `${what} are ${job.budget.tooMuch}`,
  };
}

/** All above the default branch, or failing that only what no remote branch has. */
async function storeWhatFits(tips: string[], { repository, trunk, pushed, known, job }: Refs) {
  const whole = await storeCommits(repository, { tips, without: trunk, known, job });
  if (whole) return { saved: whole, isWhole: true };
  return {
    saved: await storeCommits(repository, { tips, without: pushed, known, job }),
    isWhole: false,
  };
}

async function withUnpushedCommits<T extends { tip: string }>(
  branches: T[],
  { repository: { git }, pushed }: Refs,
): Promise<T[]> {
  if (pushed.length === 0 || branches.length === 0) return branches;
  const tips = new Set(branches.map(({ tip }) => tip));
  const unpushed = new Set<string>();
  const options = { input: range({ tips, without: pushed }), separator: "\n" };
  for await (const batch of git.batches(["rev-list", "--stdin"], options)) {
    for (const commit of batch.split("\n")) if (tips.has(commit)) unpushed.add(commit);
  }
  return branches.filter(({ tip }) => unpushed.has(tip));
}
