import { worktreeOf } from "../git/find_worktree.ts";
import { openRepository } from "../git/repository.ts";
import type { Context } from "../history/worktree_history.ts";
import { Failure } from "../system/failure.ts";
import { chooseRemote, type Route } from "./choose_remote.ts";
import { deleteBranch, isHandoffBranch } from "./push.ts";
import { readTransfers } from "./transfer_record.ts";

/** Which handoffs to delete. */
export interface ClearOptions extends Route {
  /** Only say which. */
  dryRun?: boolean | undefined;
}

/**
 * Deletes the remote's handoff branches that hold a commit which this worktree pushed or picked up,
 * and gives them as `remote/branch`. One that somebody replaces meanwhile stays.
 */
export async function clearHandoffs(context: Context, options: ClearOptions): Promise<string[]> {
  const repository = await openRepository(worktreeOf(context.directory), context.signal);
  const remote = repository && await chooseRemote(repository, options);
  if (!repository || !remote) return [];
  const { commits } = readTransfers(repository);
  const deleted: string[] = [];
  try {
    for (const [name, commit] of await remote.branches()) {
      if (!isHandoffBranch(name, options.ref) || !commits.includes(commit)) continue;
      if (options.dryRun || await deleteBranch(remote, { name, commit })) {
        deleted.push(`${remote.name}/${name}`);
      }
    }
  } catch (cause) {
    if (!(cause instanceof Failure)) throw cause;
    throw new Failure(`Cannot clear the handoffs on ${remote.name}: ${cause.message}`, {
      hint: "Check that you may delete branches there, then run the command again",
      cause,
    });
  }
  return deleted;
}
