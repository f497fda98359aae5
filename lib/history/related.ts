import type { Journal } from "../store/journal.ts";
import { exists } from "../system/files.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** Another worktree whose losses are seen from this one. */
export interface Related {
  journal: Journal;
  /** `linked` is of the same repository, `target` was changed by a call from here, and `former` is a deleted clone. */
  relation: "linked" | "target" | "former";
  isGone: boolean;
}

/** How many steps are searched for calls that reached into other worktrees. */
export const RECENT_STEPS = 500;
/** Of those that no such call reached. */
const MOST_OTHERS = 12;

/** Every worktree that a recent call reached, and the others around this one that were saved last. */
export function relatedWorktrees(history: WorktreeHistory): Related[] {
  const { store, worktree, transaction: { pool } } = history;
  const journals = store.journals().filter((one) => one.about && one.worktree !== worktree);
  if (journals.length === 0) return [];
  const targets = new Set(
    history.steps().take(RECENT_STEPS).flatMap(({ elsewhere = [] }) => elsewhere),
  );
  const remote = history.journal?.about?.remote;
  const related = journals.flatMap((journal): Related[] => {
    const isGone = !exists(journal.worktree);
    const { pool: name, isLinked } = journal.about!;
    if (name === pool.name) return [{ journal, relation: "linked", isGone }];
    if (targets.has(journal.worktree)) return [{ journal, relation: "target", isGone }];
    return isGone && !isLinked && remote && journal.about!.remote === remote
      ? [{ journal, relation: "former", isGone }]
      : [];
  });
  const savedAt = new Map(related.map((one) => [one, one.journal.log.tail().at(-1)?.order ?? 0]));
  related.sort((a, b) => savedAt.get(b)! - savedAt.get(a)!);
  const others = related.filter(({ journal }) => !targets.has(journal.worktree));
  const passedOver = new Set(others.slice(MOST_OTHERS));
  return related.filter((one) => !passedOver.has(one));
}
