import { identify } from "../store/identity.ts";
import type { Undo } from "../history/manifest.ts";
import type { Receipt } from "../history/receipt.ts";
import { recordCheckpoint } from "../history/record.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import { type Capture, capture, type CaptureOptions } from "../capture/capture.ts";
import { readLimits } from "../store/limits.ts";
import { allChanges, type Snapshot } from "../snapshot/snapshot.ts";
import type { Workbench } from "../store/workbench.ts";
import { Failure } from "../system/failure.ts";
import { exists } from "../system/files.ts";
import { tildePath } from "../system/home.ts";
import { listSome } from "../system/text.ts";
import type { Plan } from "./plan.ts";

/** Reads the worktree to compare it with `target`: its paths are read even where git sees no edit. */
export function captureFor(
  target: Snapshot,
  options: { root: string; bench: Workbench; more?: GitPath[] | undefined },
): Promise<Capture> {
  const pin = [...allChanges(target).map(([path]) => path), ...options.more ?? []];
  return capture(options.root, {
    ...likeTarget(target, pin),
    bench: options.bench,
    withoutHistory: true,
  });
}

function likeTarget({ partial }: Snapshot, pin: GitPath[]): Omit<CaptureOptions, "bench"> {
  return {
    limits: readLimits().limits,
    pin,
    edited: () => pin,
    automatic: partial,
    runFilters: true,
  };
}

/** Saves the checkpoint that undoes a plan, and refuses if it could not. */
export async function saveBefore(
  plan: Plan,
  { target, note, bench }: { target: Snapshot; note: string; bench: Workbench },
): Promise<Receipt> {
  const { root, steps, repositories } = plan;
  for (const { repository } of repositories) {
    const lock = `${repository?.gitDir}/index.lock`;
    if (!repository || !exists(lock)) continue;
    throw new Failure(
      `Cannot change ${tildePath(root)}: git is at work there. Nothing was changed`,
      {
        hint: `Try again when it has ended; if no git is running, delete ${tildePath(lock)}`,
      },
    );
  }
  // A file that leaves the index may be ignored afterwards, and the undo must still know it.
  const untracked = repositories.flatMap(({ prefix, index }) =>
    [...index].filter(([, to]) => to.index.length === 0).map(([path]) => prefix + path)
  );
  const touched = [...new Set([...steps.keys(), ...untracked])];
  const captured = await capture(root, { ...likeTarget(target, touched), bench });
  const held = new Set(
    allChanges(captured.snapshot).filter(([, { file }]) => file).map(([path]) => path),
  );
  const hasMoved = repositories.some(({ prefix, current }) =>
    (captured.repositories.get(prefix)?.head ?? null) !== current.head
  );
  const unheld = steps.values().filter(({ path, from }) =>
    from && !from.filtered && !held.has(path)
  )
    .map(({ path }) => displayPath(path)).toArray();
  if (hasMoved || unheld.length > 0) {
    const cause = hasMoved
      ? "a commit was made meanwhile"
      : `${listSome(unheld)} could not be saved first`;
    throw new Failure(`Cannot change ${tildePath(root)}: ${cause}. Nothing was changed`, {
      hint: "Stop what is working there, or raise the limits, and try again",
    });
  }
  const undo: Undo = {
    touched,
    created: steps.values().filter(({ path, from }) => !from && !held.has(path)).map(({ path }) =>
      path
    ).toArray(),
    moves: Object.fromEntries(
      repositories.map((
        { prefix, move, action },
      ) => [prefix, { ...move, created: action === "create" }]),
    ),
  };
  const identity = await identify(root, "safety");
  return await recordCheckpoint(captured, { bench, identity, trigger: "safety", note, undo });
}
