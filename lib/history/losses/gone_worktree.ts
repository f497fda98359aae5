import type { Journal } from "../../store/journal.ts";

/** Notes that a worktree which is gone took no work with it, so that this is worked out only once. */
export function noteWentWithoutLoss(journal: Journal): Promise<void> {
  return journal.remember("gone", lastOrder(journal));
}

/** Whether that has been noted since its last step. */
export async function wentWithoutLoss(journal: Journal): Promise<boolean> {
  return await journal.recall<number>("gone") === lastOrder(journal);
}

function lastOrder({ log }: Journal): number {
  return log.tail().at(-1)?.order ?? 0;
}
