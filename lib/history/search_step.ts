import type { GitPath } from "../git/git_path.ts";
import { asCommitted, type Snapshot } from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import { preload, tryReadJson } from "../store/read_stored.ts";
import { stepBefore } from "./checkpoint.ts";
import { compare, patchOf } from "./compare.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** Whether a step changed one of some paths, and there added or removed a text. Private files are not searched. */
export async function searchStep(
  step: Step,
  { history, isAsked = () => true, grep }: {
    history: WorktreeHistory;
    isAsked: ((path: GitPath) => boolean) | undefined;
    grep: string | undefined;
  },
): Promise<boolean> {
  const oids = [stepBefore({ journal: history.journal!, first: step })?.snapshot, step.snapshot];
  await preload(history.transaction, oids);
  const [before, after] = await Array.fromAsync(
    oids,
    (oid) => tryReadJson<Snapshot>(history.transaction, oid),
  );
  if (!after) return false;
  const comparison = await compare([before ?? asCommitted(after), after], {
    history,
    released: step.released,
  });
  for (const { after: part, files } of comparison.parts) {
    const asked = files.filter(({ path }) => isAsked(path));
    if (asked.length === 0) continue;
    if (
      grep === undefined ||
      (await (await patchOf(asked, { part, history })).search(grep)).length > 0
    ) return true;
  }
  return grep === undefined && comparison.private.some(({ path }) => isAsked(path));
}
