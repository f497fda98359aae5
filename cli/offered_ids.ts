import { findWorktree } from "../lib/git/find_worktree.ts";
import { checkpointsOf } from "../lib/history/checkpoint.ts";
import type { Step } from "../lib/snapshot/step.ts";
import { Store } from "../lib/store/store.ts";
import { oneLine } from "../lib/system/text.ts";
import { clockTime } from "./views/history.ts";

const MOST = 30;

/** The newest ids that start with a text, each with a tab and a few words. It starts no git and waits for nothing. */
export async function offeredIds(directory: string, start: string): Promise<string[]> {
  const worktree = findWorktree(directory);
  const journal = worktree && await Store.open().find(worktree);
  if (!journal) return [];
  return checkpointsOf(journal, journal.log.newestFirst({ holding: `"id":"${start}` }))
    .filter(({ first }) => first.id.startsWith(start)).take(MOST)
    .map(({ first }) => `${first.id}\t${describe(first, journal.worktree)}`).toArray();
}

function describe({ at, change, request, trigger }: Step, worktree: string): string {
  const lost = change?.lost ? `lost ${change.lost}: ` : "";
  const isByHand = change?.by === "user" && trigger !== "manual";
  const call = change?.call?.text.replaceAll(`${worktree}/`, "");
  const what = isByHand ? "edits between turns" : call ?? change?.request ?? request ?? trigger;
  return oneLine(`${clockTime(at)} ${lost}${what}`, 60);
}
