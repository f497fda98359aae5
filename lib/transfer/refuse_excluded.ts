// `--exclude` holds back edits. Commits travel whole, and a push cannot be taken back.
import { displayPath, type GitPath, within } from "../git/git_path.ts";
import { range } from "../git/range.ts";
import type { Repository } from "../git/repository.ts";
import { Failure } from "../system/failure.ts";
import { listSome } from "../system/text.ts";
import type { IsAllowed } from "./scan_outgoing.ts";

const WRITTEN_PATHS = [
  "log",
  "--format=",
  "--name-only",
  "-z",
  "--diff-filter=d",
  "--diff-merges=combined",
  "--no-renames",
  "--no-show-signature",
  "--root",
  "--stdin",
];

/** Throws if a commit that the remote lacks writes to an excluded path. */
export async function refuseExcludedCommits(
  excluded: GitPath[],
  { repository: { git, head }, published, isAllowed }: {
    repository: Repository;
    published: string[];
    isAllowed: IsAllowed;
  },
): Promise<void> {
  const guarded = excluded.filter((path) => !isAllowed({ path: displayPath(path) }));
  if (!head || guarded.length === 0) return;
  const input = range({ tips: [head], without: published });
  const written = await git.records(WRITTEN_PATHS, { input });
  const carried = guarded.filter((path) => written.some(within([path]))).map(displayPath);
  if (carried.length === 0) return;
  throw new Failure(
    `Cannot exclude ${listSome(carried, 20)}: unpushed commits would carry it. Nothing was pushed`,
    { hint: "Take it out of those commits, or add `--allow PATH` to hold back only its edits" },
  );
}
