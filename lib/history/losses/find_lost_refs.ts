import { EMPTY_TREE, rawDiff } from "../../git/objects.ts";
import type { LostWork } from "../../snapshot/loss.ts";
import type { RepositorySnapshot } from "../../snapshot/snapshot.ts";
import { presentRefs, tipsOf } from "./kept_commits.ts";
import { orNothing } from "./read_texts.ts";
import { areKept, listCommits, type RefSearch, wereRewritten } from "./rewritten_commits.ts";

/** A branch whose commits a snapshot holds. */
interface SavedBranch {
  name: string | null;
  tip: string;
  isPushed?: boolean;
}

/** Is told of each branch that the later snapshot no longer holds, and that is safe under some ref. */
export type OnPushed = (branch: { prefix: string; tip: string }) => void;

/** The saved commits and the stashes that are gone, and whose changes are nowhere else. */
export async function findLostRefs(
  search: RefSearch & { onPushed?: OnPushed | undefined },
): Promise<LostWork[]> {
  const { before, after, history, onPushed } = search;
  const { prefix, others } = before;
  const now = new Set(tipsOf(after));
  // What was pushed outlives a deleted checkout.
  const branches = savedBranches(before)
    .filter(({ tip, isPushed }) => !now.has(tip) && (after.git || !isPushed));
  const stashes = others?.stashes.filter(({ oid }) => !now.has(oid)) ?? [];
  if (branches.length + stashes.length === 0) return [];
  const reader = history.reader(before);
  const held = [...now, ...before.history?.bases ?? [], ...others?.bases ?? []];
  let refs: string[] | undefined;
  const lost: LostWork[] = [];
  for (const { name, tip, isPushed } of branches) {
    if ((await listCommits(reader, { tips: [tip], without: held }))?.length === 0) continue;
    refs ??= await presentRefs(after, history);
    const vanished = await listCommits(reader, { tips: [tip], without: [...held, ...refs] });
    if (vanished?.length === 0) {
      onPushed?.({ prefix, tip });
      continue;
    }
    if (vanished ? await wereRewritten(vanished, { ...search, reader }) : isPushed) continue;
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

/** HEAD's branch if it has commits that the remote's default branch lacks, and the unpushed others. */
function savedBranches(part: RepositorySnapshot): SavedBranch[] {
  const { head, branch, history, operation, others } = part;
  const rest = others?.branches ?? [];
  // The commits that a rebase has made so far are copies.
  if (!head || !history || (branch === null && Object.keys(operation).length > 0)) return rest;
  if (history.unpushed) return [{ name: branch, tip: head }, ...rest];
  if (branch === null || history.bases.includes(head)) return rest;
  return [{ name: branch, tip: head, isPushed: true }, ...rest];
}
