// After a call, the other worktrees that it aimed at are saved too. Otherwise whatever happens there
// later would count as the call's doing, and one that it only moved would count as lost.
import { saveStep } from "../history/save_step.ts";
import { WorktreeHistory } from "../history/worktree_history.ts";
import type { StepEvent } from "../snapshot/step.ts";
import { recordError } from "../store/last_error.ts";
import { messageOf } from "../system/failure.ts";
import { exists } from "../system/files.ts";

/** How far back the step before the call is looked for. */
const MOST_SEARCHED = 200;

/** Saves those that the step before the call names, and those `found` in its targets now. */
export async function saveReached(
  history: WorktreeHistory,
  { event, found = [] }: { event: StepEvent; found: string[] | undefined },
): Promise<void> {
  const before = history.steps().take(MOST_SEARCHED).find(({ trigger, session, call }) =>
    trigger === "before-call" && session === event.session && call?.id === event.call?.id
  );
  if (!before?.elsewhere) return;
  for (const worktree of new Set([...before.elsewhere, ...found])) {
    if (!exists(`${worktree}/.git`)) continue;
    try {
      using other = await WorktreeHistory.open({ store: history.store }, {
        worktree,
        create: true,
      });
      await saveStep(other, { event, automatic: true });
    } catch (error) {
      recordError(worktree, messageOf(error));
    }
  }
}
