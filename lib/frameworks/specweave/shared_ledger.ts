// Each worktree writes only its own ledger, and reads those of the others too. So nothing is kept
// twice, and a worktree that is removed takes its claims with it.
import { lockNamed } from "../../store/named_lock.ts";
import { canonical } from "../../system/files.ts";
import { findCheckouts } from "../../git/checkouts.ts";
import { changesTask } from "./fold.ts";
import { inOrder, type LedgerEvent, readLedger } from "./ledger.ts";
import type { Increment } from "./project.ts";

/** An increment's events, with what the repository's other worktrees have done to its tasks. */
export function readSharedLedger(
  increment: Increment,
): { events: LedgerEvent[]; malformed: number } {
  const { events, malformed } = readLedger(increment);
  const { own, others } = findCheckouts(increment.folder);
  const keyOf = ({ t, e, by, at }: LedgerEvent) => JSON.stringify([t, e, by, at]);
  const known = new Set(events.map(keyOf));
  for (const worktree of others) {
    const folder = worktree + canonical(increment.folder).slice(own.length);
    for (const event of readLedger({ ...increment, folder }).events.filter(changesTask)) {
      if (!known.has(keyOf(event))) events.push({ ...event, worktree });
      known.add(keyOf(event));
    }
  }
  return { events: inOrder(events), malformed };
}

/** Waits for the lock that an increment has in common across worktrees. */
export function lockLedger({ folder }: Increment): Promise<Disposable> {
  const { own, commonDir } = findCheckouts(folder);
  return lockNamed(commonDir + canonical(folder).slice(own.length));
}
