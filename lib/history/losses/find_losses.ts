import { outside } from "../../git/git_path.ts";
import type { LostFile, LostWork } from "../../snapshot/loss.ts";
import { partAt } from "../../snapshot/snapshot.ts";
import { count } from "../../system/text.ts";
import type { Comparison } from "../compare.ts";
import { findLostFiles, type Search } from "./find_lost_files.ts";
import { findLostRefs, type OnPushed } from "./find_lost_refs.ts";

/** All the work that existed only here in one snapshot, and is gone in the next. */
export async function findLosses(
  comparison: Comparison,
  search: Search & { onPushed: OnPushed },
): Promise<LostWork[]> {
  const { history, onPushed } = search;
  const { lost, trivial } = await findLostFiles(comparison, search);
  const work: LostWork[] = [...lost];
  const wasLookedAt = outside(comparison.after.skipped.map(({ path }) => path).filter(Boolean));
  for (
    const { before, after } of comparison.parts.filter(({ before }) =>
      before.git && wasLookedAt(before.prefix)
    )
  ) {
    const { prefix } = before;
    const isGone = !partAt(comparison.after, prefix)?.git;
    // A linked worktree takes no branch or stash of the others with it.
    const isLinked = isGone && prefix === "" && history.journal?.about?.isLinked;
    const refs = await findLostRefs({
      before: isLinked ? { ...before, others: undefined } : before,
      after: isGone ? { ...after, head: null } : after,
      history,
      onPushed,
    });
    const hadWork = refs.length > 0 ||
      lost.some(({ path, isPrivate }) => !isPrivate && path.startsWith(prefix));
    if (isLinked && !hadWork) return [];
    if (isGone && (hadWork || prefix === "")) {
      work.push({ kind: "repository", prefix, count: before.history?.unpushed ?? 0 });
    }
    work.push(...refs);
  }
  return withTrivial(work, trivial);
}

/** Lost work with the files that are no loss by themselves, and come back only with it. */
export function withTrivial(work: LostWork[], trivial: LostFile[]): LostWork[] {
  return work.length > 0 ? work.concat(trivial.map((file) => ({ ...file, isTrivial: true }))) : [];
}

/** Lost work in a few words, such as `212 lines` or `3 commits, 1 stash`. */
export function describeWork(work: readonly LostWork[]): string {
  const files = work.filter((one): one is LostFile => one.kind === "file");
  const lines = files.reduce((sum, file) => sum + file.lines, 0);
  const commits = work.reduce((sum, one) => sum + (one.kind === "commits" ? one.count : 0), 0);
  const stashes = work.filter(({ kind }) => kind === "stash").length;
  return [
    work.some(({ kind }) => kind === "repository") && "a checkout",
    commits > 0 && count(commits, "commit"),
    stashes > 0 && `${stashes} stash${stashes === 1 ? "" : "es"}`,
    files.length > 0 && (lines > 0 ? count(lines, "line") : count(files.length, "file")),
  ].filter(Boolean).join(", ");
}
