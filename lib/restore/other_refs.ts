import { clashes, recoveredName } from "../git/branch_name.ts";
import { describeObjects, isAncestor } from "../git/objects.ts";
import { hasCommits } from "../git/range.ts";
import { listStashes } from "../git/stashes.ts";
import type { HeadMove } from "../snapshot/step.ts";
import type { RepositoryPair } from "./repository_pair.ts";

/**
 * A move that also brings back the saved branches and stashes that are gone. It replaces no ref: a
 * branch that has fallen behind, as in a fresh clone, gets its commits under another name.
 */
export async function withOtherRefs(
  move: HeadMove,
  { pair, refs }: { pair: RepositoryPair; refs: Map<string, string> },
): Promise<HeadMove> {
  const { saved: { others }, repository, reader } = pair;
  if (!others) return move;
  const after = new Map(refs);
  for (const { name, to } of move.branches) after.set(`refs/heads/${name}`, to!);
  const differing = others.branches.filter(({ name, tip }) =>
    after.get(`refs/heads/${name}`) !== tip
  );
  const present = repository && others.stashes.length > 0 ? await listStashes(repository.git) : [];
  const stashes = others.stashes.filter(({ oid }) => !present.some((stash) => stash.oid === oid));
  if (differing.length + stashes.length === 0) return move;
  if ((await describeObjects(reader, others.bases)).size < others.bases.length) return move;
  const branches = [...move.branches];
  for (const { name, tip } of differing) {
    const now = after.get(`refs/heads/${name}`);
    // One that was rewritten, merged or renamed is not missed.
    if (now && !await isAncestor(reader, [now, tip])) continue;
    if (refs.size > 0 && !await hasCommits(reader, { tips: [tip], without: [...refs.values()] })) {
      continue;
    }
    const free = now || clashes(name, after.keys()) ? recoveredName(name, after) : name;
    branches.push({ name: free, from: null, to: tip });
    after.set(`refs/heads/${free}`, tip);
  }
  return {
    ...move,
    branches,
    stashes: stashes.toReversed().map((stash) => ({ ...stash, action: "add" })),
  };
}
