import type { GitPath } from "../git/git_path.ts";
import { describeObjects, EMPTY_TREE, isAncestor, rawDiff, readRefs } from "../git/objects.ts";
import type { Arrival } from "./arrival.ts";
import { fetchBranches, fetchHandoffs } from "./fetch_handoffs.ts";
import type { TransferContext } from "./frameworks.ts";
import type { Handoff } from "./handoff_commit.ts";
import { holdsWork } from "./holds_work.ts";
import type { HandoffState } from "./pickup_types.ts";
import { readTransfers } from "./transfer_record.ts";

/** A handoff, and what it is to this checkout. */
export interface Surveyed extends Handoff {
  state: HandoffState;
}

interface Place {
  arrival: Arrival;
  isWork(path: GitPath): boolean;
}

/** Fetches the remote's handoffs, newest first, and works out which of them still wait. */
export async function surveyHandoffs(
  { extensions, frameworks }: TransferContext,
  { arrival, ref }: { arrival: Arrival; ref: string | undefined },
): Promise<Surveyed[]> {
  const { handoffs, branches } = await fetchHandoffs(arrival, ref);
  const { commits: seen, unfinished } = readTransfers(arrival.repository);
  const isWork = (path: GitPath) =>
    !extensions.growing.includes(path) && !frameworks.stamped.includes(path);
  const stateOf = async (handoff: Handoff, at: number): Promise<HandoffState> => {
    if (handoff.commit === unfinished?.commit) return "unfinished";
    const kin = handoffs.filter(({ branch }) => branch === handoff.branch);
    if (kin.some(({ replaces }) => replaces === handoff.commit)) return "superseded";
    if (seen.includes(handoff.commit)) return "taken";
    for (const { commit: tip } of kin.filter((other) => handoffs.indexOf(other) < at)) {
      if (await isHeld(handoff, { arrival, isWork, tip, exactly: true })) return "superseded";
    }
    return await isMerged(handoff, { arrival, isWork, branches }) ? "merged" : "waiting";
  };
  return await Array.fromAsync(handoffs, async (one, at) => ({
    ...one,
    state: await stateOf(one, at),
  }));
}

/** Looks in HEAD, and in the handoff's branch and the default one, both here and on the remote. */
async function isMerged(
  handoff: Handoff,
  { branches, ...place }: Place & { branches: Map<string, string> },
): Promise<boolean> {
  const { arrival, arrival: { repository: { git, head, branch: current }, remote, reader } } =
    place;
  const prefix = `refs/remotes/${remote.name}/`;
  const [local, named] = await Promise.all([
    readRefs(git, ["refs/heads/"]),
    git.text(["symbolic-ref", "--quiet", `${prefix}HEAD`], { accept: [1, 128] }),
  ]);
  const trunk = [named.slice(prefix.length), "main", "master"].find((name) => branches.has(name));
  const names = [...new Set([handoff.branch ?? [], trunk ?? []].flat())];
  const theirs = [...branches].filter(([name]) => names.includes(name));
  const here = await describeObjects(reader, theirs.map(([, oid]) => oid));
  const isFetched = await fetchBranches(
    arrival,
    new Map(theirs.filter(([, oid]) => !here.has(oid))),
  );
  const tips = [
    [current, head] as const,
    ...names.map((name) => [name, local.get(`refs/heads/${name}`)] as const),
    ...theirs.filter(([, oid]) => isFetched || here.has(oid)),
  ];
  // A branch that is just where the handoff left it has merged nothing.
  const moved = tips.flatMap(([name, tip]) =>
    !tip || (tip === handoff.base && name === handoff.branch) ? [] : tip
  );
  for (const tip of new Set(moved)) {
    if (await isHeld(handoff, { ...place, tip })) return true;
    if (await hasOnlyCommitsOf(handoff, { ...place, tip })) return true;
  }
  return false;
}

function isHeld(
  handoff: Handoff,
  { arrival: { reader, repository }, ...options }: Place & { tip: string; exactly?: boolean },
): Promise<boolean> {
  return holdsWork(handoff, { ...options, reader, nothing: EMPTY_TREE[repository.format] });
}

/** Whether a handoff brought commits and no edits, and `tip` has those commits. */
async function hasOnlyCommitsOf(
  { commit, base, unpushed }: Handoff,
  { arrival: { reader }, isWork, tip }: Place & { tip: string },
): Promise<boolean> {
  // Where it does not say how many commits it brought, only a later commit shows that it is over.
  if (!base || unpushed === 0 || (unpushed === undefined && tip === base)) return false;
  return await isAncestor(reader, [base, tip]) &&
    !(await rawDiff(reader, ["diff-tree", "-r", base, commit])).some(({ path }) => isWork(path));
}
