import { clashes, isBranchName } from "../git/branch_name.ts";
import { isAncestor, readRefs } from "../git/objects.ts";
import { hasCommits } from "../git/range.ts";
import { shallowCommits } from "../git/repository.ts";
import { worktreeOn } from "../git/worktrees.ts";
import type { HeadMove } from "../snapshot/step.ts";
import type { Failure } from "../system/failure.ts";
import { tildePath } from "../system/home.ts";
import { shellQuote } from "../system/shell.ts";
import { type Arrival, FETCH } from "./arrival.ts";
import { chooseRemote } from "./choose_remote.ts";
import { type Incoming, refusal, untrusted } from "./refusal.ts";

/** Where HEAD goes: to the handoff's branch, which is created or fast-forwarded if need be. */
export async function chooseHead(handoff: Incoming, arrival: Arrival): Promise<HeadMove> {
  const { repository, remote } = arrival;
  let move = await moveFor(handoff, arrival);
  // In a shallow clone, a branch that is merely ahead looks the same.
  if (move === "diverged" && shallowCommits(repository).length > 0) {
    const direct = await chooseRemote(repository, { remote: remote.name });
    await direct!.run([...FETCH, "--unshallow", "--", remote.name, "HEAD"]);
    move = await moveFor(handoff, arrival);
  }
  if (move !== "diverged") return move;
  const cause = `your ${handoff.branch} has diverged from the handoff`;
  throw await inTheWay(handoff, { arrival, cause });
}

/** The refusal for a branch of the user's, by default the handoff's, that has to make way. */
export async function inTheWay(
  handoff: Incoming,
  { arrival, cause, branch = handoff.branch! }: {
    arrival: Arrival;
    cause: string;
    branch?: string;
  },
): Promise<Failure> {
  const refs = await readRefs(arrival.repository.git, ["refs/heads/"]);
  const spare = freeName(`${branch.replaceAll("/", "-")}-local`, refs);
  const rename = `git branch -m ${shellQuote(branch)} ${shellQuote(spare)}`;
  return refusal(handoff, {
    cause,
    hint: `Set yours aside with \`${rename}\`, then run \`${handoff.command}\``,
  });
}

async function moveFor(handoff: Incoming, arrival: Arrival): Promise<HeadMove | "diverged"> {
  const { base, branch, commit, command } = handoff;
  const { repository, reader } = arrival;
  const refs = await readRefs(repository.git, []);
  const { head } = repository;
  if (
    head && repository.branch === null &&
    await hasCommits(reader, { tips: [head], without: [commit, ...refs.values()] })
  ) {
    const name = freeName(`detached-${head.slice(0, 7)}`, refs);
    throw refusal(handoff, {
      cause: "HEAD is detached, with commits that no branch has",
      hint: `Keep them with \`git branch ${name}\`, then run \`${command}\``,
    });
  }
  if (branch === null && !base) throw untrusted(handoff, "it has neither a branch nor a commit");
  if (branch === null) return { head: base, branch, branches: [] };
  if (!await isBranchName(repository, branch)) {
    throw untrusted(handoff, "its branch name is not valid");
  }
  const elsewhere = await worktreeOn(repository, branch);
  if (elsewhere) {
    throw refusal(handoff, {
      cause: `${branch} is checked out in another worktree`,
      hint: `Run \`${command}\` in ${tildePath(elsewhere)}`,
    });
  }
  const tip = refs.get(`refs/heads/${branch}`) ?? null;
  const rival = tip ? undefined : refs.keys().find((ref) => clashes(branch, [ref]));
  if (rival) {
    const yours = rival.slice("refs/heads/".length);
    const cause = `the name ${branch} clashes with your branch ${yours}`;
    throw await inTheWay(handoff, { arrival, cause, branch: yours });
  }
  if (!base) return tip ? "diverged" : { head: null, branch, branches: [] };
  if (tip && await isAncestor(reader, [base, tip])) return { head: tip, branch, branches: [] };
  if (tip && !await isAncestor(reader, [tip, base])) return "diverged";
  return { head: base, branch, branches: [{ name: branch, from: tip, to: base }] };
}

function freeName(stem: string, refs: Map<string, string>): string {
  for (let count = 1;; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (!refs.has(`refs/heads/${name}`) && !clashes(name, refs.keys())) return name;
  }
}
