import type { GitPath } from "../git/git_path.ts";
import { keyOf, type Loss, type LostWork } from "../snapshot/loss.ts";
import { asCommitted, emptySnapshot, type Snapshot } from "../snapshot/snapshot.ts";
import type { Cause, Reversal, Step, StepChange } from "../snapshot/step.ts";
import { preload, tryReadJson } from "../store/read_stored.ts";
import { noteSpentWork } from "../system/garbage.ts";
import { among } from "./call_targets.ts";
import { compare, type Comparison, countLines, ownFiles } from "./compare.ts";
import { closeLosses } from "./losses/close_losses.ts";
import { describeWork, findLosses, withTrivial } from "./losses/find_losses.ts";
import { findLostFiles } from "./losses/find_lost_files.ts";
import { findLostPushed, mayHaveLostPushed, newestPushed } from "./losses/pushed_branches.ts";
import { orNothing } from "./losses/read_texts.ts";
import { updateFiles } from "./review_files.ts";
import type { Baseline, PushedBranch, Review, ReviewState } from "./review_state.ts";
import { advance, causeOf } from "./turns.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

interface Reviewing {
  history: WorktreeHistory;
  result: Review;
}

/** What a later state has lost, and what else was learnt on the way. */
interface Findings {
  comparison: Comparison;
  found: { before: Baseline; work: LostWork[] }[];
  sameAuthor: Set<GitPath>;
  pushed: PushedBranch[];
}

const MOST = { paths: 10, lossPaths: 100, losses: 300 };

/** Reviews the next few steps. One whose snapshot cannot be read is passed over. */
export async function reviewSteps(steps: Step[], { history, result }: Reviewing): Promise<void> {
  const { state, added } = result;
  const isNew = ({ snapshot }: Step) => snapshot !== state.baseline?.snapshot;
  if (steps.some(isNew)) {
    await preload(
      history.transaction,
      [state.baseline, ...steps].map((step) => step?.snapshot),
    );
  }
  for (const step of steps) {
    const { order, id, snapshot, reversal, purpose, readAt } = step;
    const cause = causeOf(step, state.sessions);
    const after =
      isNew(step) || state.unfinished.length > 0 || mayHaveLostPushed({ history, state, readAt })
        ? await tryReadJson<Snapshot>(history.transaction, snapshot)
        : undefined;
    const isUnfinished = step.late === "targets only";
    const [change] = after && !isUnfinished
      ? await reviewChange({ step, after, cause }, { history, result }).then(
        (one) => [one],
        orNothing,
      )
      : [];
    if (isUnfinished) state.unfinished.push({ order, id, snapshot });
    else if (after || !isNew(step)) {
      Object.assign(state, {
        baseline: { order, id, snapshot, reversal, purpose },
        unfinished: [],
      });
    }
    const sum = (column: 2 | 3) => state.files.reduce((total, file) => total + file[column], 0);
    added.set(order, {
      turn: advance(step, state.sessions),
      change,
      lines: step.lines ?? [sum(2), sum(3)],
    });
    state.through = order;
  }
}

/** The losses between the last reviewed step and a later state. Nothing is recorded. */
export async function lossesSince(
  { after, released, cause, readAt }: {
    after: Snapshot;
    released: GitPath[] | undefined;
    cause: Cause;
    readAt?: number;
  },
  { history, state }: { history: WorktreeHistory; state: ReviewState },
): Promise<Findings> {
  const read = <T>(oid: string | undefined) => tryReadJson<T>(history.transaction, oid);
  const before = await read<Snapshot>(state.baseline?.snapshot);
  const comparison = await compare([before ?? asCommitted(after), after], { history, released });
  noteSpentWork(state.files.length, "inHaste");
  const authors = new Map(state.files.map(([path, author]) => [path, author]));
  const search = { history, cause, authorAt: (path: GitPath) => authors.get(path) ?? "user" };
  const found = [];
  for (const step of state.unfinished.toReversed()) {
    const copies = {
      ...emptySnapshot(),
      // The copies were made without git, so some may be of committed files.
      repositories: asCommitted(after).repositories,
      private: (await read<Snapshot>(step.snapshot))?.private ?? [],
    };
    const now = {
      ...copies,
      private: Array.from(ownFiles(after), ([path, file]) => ({ path, file })),
    };
    const { lost, trivial } = await findLostFiles(
      await compare([copies, now], { history }),
      search,
    );
    found.push({ before: step, work: withTrivial(lost, trivial) });
  }
  const reversal = await read<Reversal>(state.baseline?.reversal);
  // Where a sandbox kept our own command from recording what it changed, only its call tells.
  const isOurs = cause.by === "specweave" && !reversal;
  const sameAuthor = new Set<GitPath>();
  const left: PushedBranch[] = [];
  if (before && !isOurs) {
    const work = await findLosses(comparison, {
      ...search,
      onSameAuthor: (path) => sameAuthor.add(path),
      onPushed: (branch) => left.push({ ...branch, step: state.baseline! }),
    });
    found.push({ before: state.baseline!, work: notOnPurpose(work, reversal) });
  }
  const { found: gone, watched } = await findLostPushed(after, { history, state, readAt });
  found.push(...gone);
  const pushed = newestPushed([...left, ...watched]);
  const seen = new Set<string>();
  for (const loss of found) {
    loss.work = loss.work.filter((one) => !seen.has(keyOf(one)) && seen.add(keyOf(one)));
  }
  return { comparison, found: found.filter(({ work }) => work.length > 0), sameAuthor, pushed };
}

async function reviewChange(
  { step, after, cause }: { step: Step; after: Snapshot; cause: Cause },
  { history, result }: Reviewing,
): Promise<StepChange | undefined> {
  const { state } = result;
  const since = { after, released: step.released, cause, readAt: step.readAt };
  const { comparison, found, sameAuthor, pushed } = await lossesSince(since, { history, state });
  state.pushed = pushed;
  // A target is first seen before its call, which does not make it new.
  const wasWatched = among(cause.call?.targets ?? []);
  const privates = comparison.private.filter(({ from, path }) =>
    from || (cause.by !== "user" && (step.trigger !== "before-call" || wasWatched(path)))
  );
  const paths = [
    ...new Set([
      ...comparison.parts.flatMap(({ files }) => files),
      ...privates,
    ].map(({ path }) => path)),
  ];
  const [was, now] = [comparison.before.repositories[0], after.repositories[0]];
  const moved = was.head !== now.head || was.branch !== now.branch;
  cause = causeOf(step, state.sessions, { paths, moved });
  const lines = { added: 0, removed: 0 };
  for (const { files, sides, after: part } of comparison.parts) {
    // Only finding the losses needed these, and for thousands of files they take megabytes.
    sides.clear();
    for (const { added, removed } of (await countLines(files, { part, history })).values()) {
      lines.added += added;
      lines.removed += removed;
    }
  }
  noteSpentWork(paths.length);
  await closeLosses({ comparison, paths: new Set(paths) }, { history, result });
  await updateFiles({ comparison, paths: new Set(paths), cause, sameAuthor }, { history, state });
  found.forEach(({ before, work }, at) => {
    // Several losses at one step are told apart by a fraction.
    const loss: Loss = {
      before: before.order,
      after: step.order,
      key: step.order + at / 64,
      at: step.at,
      cause,
      work,
    };
    result.losses.set(loss.key, loss);
    const paths = work.flatMap((one) => one.kind === "file" ? one.path : []).slice(
      0,
      MOST.lossPaths,
    );
    state.losses = [...state.losses, { key: loss.key, size: work.length, paths, closed: {} }].slice(
      -MOST.losses,
    );
  });
  if (paths.length === 0 && !moved && found.length === 0) return;
  return {
    ...cause,
    files: paths.length,
    ...lines,
    paths: paths.slice(0, MOST.paths),
    moved: moved || undefined,
    lost: found.length > 0 ? describeWork(found.flatMap(({ work }) => work)) : undefined,
  };
}

/** What a restore, undo or pickup took away, it took away on purpose. */
function notOnPurpose(work: LostWork[], reversal: Reversal | undefined): LostWork[] {
  if (!reversal) return work;
  const touched = new Set([...reversal.touched, ...reversal.private ?? []]);
  return work.filter((one) =>
    one.kind === "file" ? !touched.has(one.path) : !(one.prefix in reversal.moves)
  );
}
