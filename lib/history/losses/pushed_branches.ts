// A pushed branch drops out of the snapshots once HEAD leaves it, and the remote can lose it at any
// later step. So the review remembers which checkpoint holds it.
import type { GitPath } from "../../git/git_path.ts";
import type { LostWork } from "../../snapshot/loss.ts";
import { partAt, type Snapshot } from "../../snapshot/snapshot.ts";
import { tryReadJson } from "../../store/read_stored.ts";
import { foldersFrom, ifExists } from "../../system/files.ts";
import { settledStamp } from "../../system/stamp.ts";
import type { Baseline, PushedBranch, ReviewState } from "../review_state.ts";
import type { WorktreeHistory } from "../worktree_history.ts";
import { findLostRefs } from "./find_lost_refs.ts";
import { presentRefs, tipsOf } from "./kept_commits.ts";

interface Watching {
  history: WorktreeHistory;
  state: ReviewState;
  /** When the step was read. A review can lag, and must not blame it for a later push. */
  readAt?: number | undefined;
}

const MOST_WATCHED = 20;

/** Whether a push or a fetch may have taken a watched branch away. It starts no git. */
export function mayHaveLostPushed({ history, state: { pushed = [] }, readAt }: Watching): boolean {
  return Map.groupBy(pushed, ({ prefix }) => prefix).entries()
    .some(([prefix, branches]) => lookAtRemotes(branches, { prefix, history, readAt }).isDue);
}

/** The watched branches that are gone, and those to go on watching. */
export async function findLostPushed(
  after: Snapshot,
  { history, state: { pushed = [] }, readAt }: Watching,
): Promise<{ found: { before: Baseline; work: LostWork[] }[]; watched: PushedBranch[] }> {
  const found = [];
  const watched: PushedBranch[] = [];
  for (const [prefix, all] of Map.groupBy(pushed, ({ prefix }) => prefix)) {
    const part = partAt(after, prefix);
    if (!part?.git) continue;
    const held = tipsOf(part);
    const branches = all.filter(({ tip }) => !held.includes(tip));
    const { isDue, stamp } = lookAtRemotes(branches, { prefix, history, readAt });
    if (!isDue) {
      watched.push(...branches);
      continue;
    }
    const refs = await presentRefs(part, history);
    for (const branch of branches) {
      if (refs.includes(branch.tip)) {
        watched.push({ ...branch, stamp });
        continue;
      }
      // No ref names it now: it is lost, or else merged or built on and no longer worth watching.
      const saved = await tryReadJson<Snapshot>(history.transaction, branch.step.snapshot);
      const before = saved && partAt(saved, prefix);
      const lost = before ? await findLostRefs({ before, after: part, history }) : [];
      const work = lost.filter((one) => one.kind === "commits" && one.tip === branch.tip);
      found.push({ before: branch.step, work });
    }
  }
  return { found, watched };
}

/** The branches to watch, newest first and each once. */
export function newestPushed(branches: PushedBranch[]): PushedBranch[] {
  return branches.filter(({ tip }, at) => branches.findIndex((one) => one.tip === tip) === at)
    .slice(0, MOST_WATCHED);
}

/** Whether the remote branches have changed since these were seen. Writing one changes its folder. */
function lookAtRemotes(
  branches: PushedBranch[],
  { prefix, history, readAt = Infinity }: Omit<Watching, "state"> & { prefix: GitPath },
): { isDue: boolean; stamp: string | undefined } {
  const [gitDir] = history.gitDirs({ prefix });
  const files = ["packed-refs", "reftable/tables.list"];
  const paths = [...files, ...foldersFrom(gitDir!, "refs/remotes")].map((name) =>
    `${gitDir}/${name}`
  );
  const stamp = settledStamp(paths);
  const isLater = (path: string) => Number(ifExists(() => Deno.statSync(path).mtime)) > readAt;
  const hasChanged = branches.some((branch) => !stamp || branch.stamp !== stamp);
  return { isDue: hasChanged && !paths.some(isLater), stamp };
}
