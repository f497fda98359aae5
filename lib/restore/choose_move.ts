// Whether a restore may move HEAD. No rule here takes a commit off a branch, except the undo.
import type { HeadMove, Reversal } from "../snapshot/step.ts";
import { withOtherRefs } from "./other_refs.ts";
import { clashes, freeBranchName } from "../git/branch_name.ts";
import { isAncestor, readRefs } from "../git/objects.ts";
import { hasCommits } from "../git/range.ts";
import { worktreeOn } from "../git/worktrees.ts";
import { rebasedBranch } from "../git/operation.ts";
import type { RepositoryPair } from "./repository_pair.ts";

/** What decides a move besides the repository itself. */
interface Circumstances {
  /** The checkout holds no work that the checkpoint lacks. */
  isClean: boolean;
  /** What the restore that is now being undone did here. */
  undone: Reversal["moves"][string] | undefined;
  /** For saved commits that end up on no branch. */
  spareBranch: string;
}

type Refs = Map<string, string>;

/** Where HEAD and the branches should stand after the restore. */
export async function chooseMove(
  pair: RepositoryPair,
  { isClean, undone, spareBranch }: Circumstances,
): Promise<HeadMove> {
  const refs: Refs = pair.repository ? await readRefs(pair.repository.git, []) : new Map();
  const back = undone && await goBack(pair, { refs, undone });
  if (back) return back;
  const forward = !undone && isClean && await goForward(pair, refs);
  return await withOtherRefs(forward || await stay(pair, { refs: new Map(refs), spareBranch }), {
    pair,
    refs,
  });
}

/** HEAD stays, and saved commits that no ref has get a branch. */
async function stay(
  pair: RepositoryPair,
  { refs, spareBranch }: { refs: Refs; spareBranch: string },
): Promise<HeadMove> {
  const { current, saved } = pair;
  const branches: HeadMove["branches"] = [];
  const kept = [...refs.values(), ...current.head ? [current.head] : []];
  for (const tip of [rebasedBranch(saved.operation)?.tip, saved.head]) {
    if (!tip || !await hasCommits(pair.reader, { tips: [tip], without: kept })) continue;
    const name = freeBranchName(spareBranch, refs);
    branches.push({ name, from: null, to: tip });
    refs.set(`refs/heads/${name}`, tip);
    kept.push(tip);
  }
  return { head: current.head, branch: current.branch, branches };
}

/** To the saved branch, if it is missing or behind. */
async function goForward(pair: RepositoryPair, refs: Refs): Promise<HeadMove | undefined> {
  const { current, saved, reader } = pair;
  const { head, branch } = saved;
  if (branch !== null && head === current.head && branch === current.branch) {
    return { head, branch, branches: [] };
  }
  if (!head) {
    const isFree = !current.head && !refs.has(`refs/heads/${branch}`);
    return isFree ? { head, branch, branches: [] } : undefined;
  }
  const wanted = branch === null ? rebasedBranch(saved.operation) : { branch, tip: head };
  // Leaving would strand a detached HEAD's commits; detaching would hide a branch's new ones.
  const homes = wanted ? /^refs\/(heads|remotes|tags)\// : /^refs\/remotes\//;
  const kept = [head, ...refs.entries().filter(([ref]) => homes.test(ref)).map(([, oid]) => oid)];
  if (current.head && await hasCommits(reader, { tips: [current.head], without: kept })) return;
  if (!wanted) return { head, branch, branches: [] };
  const from = refs.get(`refs/heads/${wanted.branch}`) ?? null;
  if (from ? !await isAncestor(reader, [from, wanted.tip]) : clashes(wanted.branch, refs.keys())) {
    return;
  }
  if (await worktreeOn(pair.repository, wanted.branch)) return;
  const branches = from === wanted.tip ? [] : [{ name: wanted.branch, from, to: wanted.tip }];
  return { head, branch, branches };
}

/** Reverses a move, finished or not, unless commits have followed it. */
async function goBack(
  pair: RepositoryPair,
  { refs, undone }: { refs: Refs; undone: HeadMove },
): Promise<HeadMove | undefined> {
  const { current, saved: { head, branch } } = pair;
  if (current.head !== undone.head && current.head !== head) return;
  const tipOf = (name: string | null) => refs.get(`refs/heads/${name}`) ?? null;
  const branches: HeadMove["branches"] = [];
  for (const { name, from, to } of undone.branches) {
    if (tipOf(name) === to && !await worktreeOn(pair.repository, name)) {
      branches.push({ name, from: to, to: from });
    }
  }
  const reversed = branches.find(({ name }) => name === branch);
  if (branch !== null && (reversed ? reversed.to : tipOf(branch)) !== head) return;
  const stashes = undone.stashes?.toReversed().map((stash) => ({
    ...stash,
    action: stash.action === "add" ? "drop" as const : "add" as const,
  }));
  if (!await worktreeOn(pair.repository, branch)) return { head, branch, branches, stashes };
}
