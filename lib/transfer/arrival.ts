import type { Git } from "../git/git.ts";
import type { Remote } from "../git/remote.ts";
import type { Repository } from "../git/repository.ts";
import type { WorktreeHistory } from "../history/worktree_history.ts";
import { chooseRemote, quarantine, type Route } from "./choose_remote.ts";

/** Where handoffs are fetched to: aside, so that looking at them leaves `.git` as it was. */
export interface Arrival {
  repository: Repository;
  remote: Remote;
  history: WorktreeHistory;
  /** The object folder that holds the fetch. */
  fetched: string;
  /** Reads the repository, the fetch and the store. */
  reader: Git;
}

/** It writes objects and nothing else: no ref, no FETCH_HEAD, no upkeep. */
export const FETCH = [
  ...["fetch", "--progress", "--no-tags", "--refmap=", "--no-write-fetch-head"],
  ...["--no-recurse-submodules", "--no-auto-gc", "--no-write-commit-graph", "--no-prune"],
];

/** Prepares for a fetch; `undefined` if the repository has no remote. */
export async function prepareArrival(
  history: WorktreeHistory,
  { repository, route }: { repository: Repository; route: Route },
): Promise<Arrival | undefined> {
  const { format, commonDir } = repository;
  const { transaction } = history;
  const { folder: fetched, env } = quarantine(repository, { transaction });
  const remote = await chooseRemote(repository, { ...route, env });
  const reader = transaction.reader(format, [`${commonDir}/objects`, fetched]).with({
    env: { GIT_SHALLOW_FILE: `${commonDir}/shallow` },
  });
  return remote && { repository, remote, history, fetched, reader };
}
