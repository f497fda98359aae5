import { isBranchName } from "../git/branch_name.ts";
import { Remote } from "../git/remote.ts";
import { mainRemote, remotesOf, type Repository } from "../git/repository.ts";
import { readLimits } from "../store/limits.ts";
import { alternates } from "../store/scratch.ts";
import type { Transaction } from "../store/transaction.ts";
import { Failure } from "../system/failure.ts";
import { shellQuote } from "../system/shell.ts";

/** Which remote and branch a transfer uses, where the user says. */
export interface Route {
  /** The remote; `origin` unless given. */
  remote?: string | undefined;
  /** The remote branch; `wip/` and the branch's name unless given. */
  ref?: string | undefined;
}

/** A route as options to add to a command line, each after a space. */
export function routeFlags({ remote, ref }: Route): string {
  return Object.entries({ remote, ref })
    .map(([flag, name]) => name === undefined ? "" : ` --${flag} ${shellQuote(name)}`).join("");
}

/** The remote for a transfer; `undefined` if the repository has none. */
export async function chooseRemote(
  repository: Repository,
  { remote, ref, env }: Route & { env?: Record<string, string> },
): Promise<Remote | undefined> {
  const known = remotesOf(repository);
  if (remote !== undefined && !known.includes(remote)) {
    throw new Failure(`Cannot use the remote ${remote}: this repository has none of that name`, {
      hint: known.length > 0 ? `Choose one of ${known.join(", ")}` : "Add it with `git remote add`",
    });
  }
  if (ref !== undefined && !await isBranchName(repository, ref)) {
    throw new Failure(`Cannot use --ref ${ref}: it is not a valid branch name`, {
      exitCode: 2,
      hint: "Give a name such as wip/my-work",
    });
  }
  const name = remote ?? mainRemote(repository);
  return name
    ? new Remote(name, { repository, env, timeout: readLimits().limits.remoteTimeout })
    : undefined;
}

/** An environment in which git writes objects aside, so that a refusal leaves `.git` as it was. */
export function quarantine(
  { commonDir }: Repository,
  { transaction, alsoRead = [] }: { transaction: Transaction; alsoRead?: string[] },
): { folder: string; env: Record<string, string> } {
  const folder = transaction.objectFolder();
  return {
    folder,
    env: { GIT_OBJECT_DIRECTORY: folder, ...alternates([`${commonDir}/objects`, ...alsoRead]) },
  };
}
