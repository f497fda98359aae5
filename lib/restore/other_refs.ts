import { clashes } from "../git/branch_name.ts";
import { describeObjects } from "../git/objects.ts";
import { hasCommits } from "../git/range.ts";
import { listStashes } from "../git/stashes.ts";
import type { HeadMove } from "../snapshot/step.ts";
import type { RepositoryPair } from "./repository_pair.ts";

/** A move that also brings back the saved branches and stashes that are gone. It replaces no ref. */
export async function withOtherRefs(
  move: HeadMove,
  { pair, refs }: { pair: RepositoryPair; refs: Map<string, string> },
): Promise<HeadMove> {
  const { saved: { others }, repository, reader } = pair;
  if (!others) return move;
  const taken = [...refs.keys(), ...move.branches.map(({ name }) => `refs/heads/${name}`)];
  const gone = others.branches.filter(({ name }) =>
    !taken.includes(`refs/heads/${name}`) && !clashes(name, taken)
  );
  const present = repository && others.stashes.length > 0 ? await listStashes(repository.git) : [];
  const stashes = others.stashes.filter(({ oid }) => !present.some((stash) => stash.oid === oid));
  if (gone.length + stashes.length === 0) return move;
  if ((await describeObjects(reader, others.bases)).size < others.bases.length) return move;
  const branches = [...move.branches];
  for (const { name, tip } of gone) {
    // One that was merged or renamed is not missed.
    if (refs.size === 0 || await hasCommits(reader, { tips: [tip], without: [...refs.values()] })) {
      branches.push({ name, from: null, to: tip });
    }
  }
  return {
    ...move,
    branches,
    stashes: stashes.toReversed().map((stash) => ({ ...stash, action: "add" })),
  };
}
