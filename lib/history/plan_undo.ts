// Takes changes back one run of steps at a time, newest first, merging each into the present.
import { withSafetyCopies } from "../capture/safety_copies.ts";
import { displayPath, type GitPath, within } from "../git/git_path.ts";
import { readRefs } from "../git/objects.ts";
import { listCommits } from "../git/range.ts";
import { worktreeOn } from "../git/worktrees.ts";
import { mergeFile } from "../restore/merge_file.ts";
import { planRestore } from "../restore/plan.ts";
import { withTheirLogs } from "../restore/plan_private_files.ts";
import type { Plan } from "../restore/plan_types.ts";
import { movesOf, noWishes, type Wishes, withWishes } from "../restore/target.ts";
import { keyedByPath, stateOf } from "../snapshot/path_state.ts";
import {
  allChanges,
  asCommitted,
  type FileEntry,
  locate,
  partAt,
  privateFiles,
  type RepositorySnapshot,
} from "../snapshot/snapshot.ts";
import type { HeadMove, Step } from "../snapshot/step.ts";
import { readSnapshot } from "../store/read_stored.ts";
import { exists } from "../system/files.ts";
import { stepBefore } from "./checkpoint.ts";
import { compare, type Comparison } from "./compare.ts";
import { canChangeGit, withRepair } from "./plan_checkpoint.ts";
import type { Present } from "./present.ts";
import { reviewedSteps } from "./review.ts";
import type { Review } from "./review_state.ts";
import type { Context, WorktreeHistory } from "./worktree_history.ts";

interface Undoing {
  history: WorktreeHistory;
  result: Review;
  present: Present;
  /** Oldest first. */
  steps: Step[];
  paths: GitPath[] | undefined;
  force: boolean | undefined;
}

/** Plans an undo, and names the files in which later edits clash with it. */
export function planUndo(
  context: Context,
  undoing: Undoing,
): Promise<{ plan: Plan; clashes: GitPath[]; warnings: string[] }> {
  const { history, present, steps, paths, force } = undoing;
  const id = steps.at(-1)!.id;
  return withRepair({ history, id }, async () => {
    const { runs, warnings } = await runsOf(undoing);
    const isAsked = within(paths ?? [""]);
    const wanted = privateFilesToUndo(runs, undoing);
    const differences = runs.flatMap(({ parts }) =>
      parts.flatMap(({ after: part, files }) => files.map((file) => ({ ...file, part })))
    )
      .filter(({ path }) => isAsked(path));
    const captured = await withSafetyCopies(present.captured, {
      paths: differences.map(({ path }) => path),
      privatePaths: wanted.keys(),
    });
    const changes = new Map(allChanges(captured.snapshot));
    const wishes = noWishes();
    const clashes = new Set<GitPath>();
    for (const { path, from, to, part } of differences) {
      const now = wishes.files.has(path) ? wishes.files.get(path) : stateOf(changes.get(path)).file;
      if (wishes.files.has(path)) await history.transaction.flush();
      const merged = context.extensions.growing.includes(path)
        ? now
        : await mergeFile({ base: to, present: now, wanted: from }, {
          reader: history.reader(part),
          format: part.format,
          transaction: history.transaction,
        });
      if (merged === "clash" && !force) clashes.add(path);
      wishes.files.set(path, merged === "clash" ? from : merged);
    }
    await history.transaction.flush();
    if (!paths) warnings.push(...await wishForGit(runs, { ...undoing, wishes }));
    const target = await withWishes(captured.snapshot, {
      wishes,
      readerFor: (part) => history.reader(part),
    });

    const plan = await planRestore(target, {
      captured,
      id,
      growing: context.extensions.growing,
      moves: movesOf(wishes, captured.snapshot.repositories),
      mayReplace: (path) => wishes.files.has(path),
      privateFiles: wanted,
    });
    return { plan, clashes: [...clashes], warnings };
  });
}

/** The steps as comparisons, newest first. Steps with nobody else's change between them make one. */
async function runsOf(
  { history, result, steps }: Undoing,
): Promise<{ runs: Comparison[]; warnings: string[] }> {
  const own = new Set(steps.map(({ order }) => order));
  const spans: Step[][] = [[]];
  const others = new Set<string>();
  for (const step of reviewedSteps(history, result, { from: steps.at(-1)!.order })) {
    if (step.order < steps[0]!.order) break;
    if (own.has(step.order)) spans.at(-1)!.push(step);
    else if (step.change) spans.push([]);
    const { by, session, tool } = step.change ?? {};
    if (by === "agent" && session !== steps[0]!.change?.session) others.add(tool ?? "agent");
  }
  const read = (step: Step) => readSnapshot(history.transaction, step);
  const runs = await Array.fromAsync(spans.filter(({ length }) => length > 0), async (span) => {
    const [before, after] = [
      stepBefore({ journal: history.journal!, first: span.at(-1)! }),
      await read(span[0]!),
    ];
    return await compare([before ? await read(before) : asCommitted(after), after], {
      history,
      released: span.flatMap(({ released = [] }) => released),
    });
  });
  return {
    runs,
    warnings: Array.from(
      others,
      (tool) =>
        `another ${tool} session wrote here during that turn; what is known to be its work stays`,
    ),
  };
}

/** A private file comes back if it is missing, and is rewound only if it is named or a call aimed at it. */
function privateFilesToUndo(
  runs: Comparison[],
  { present, steps, paths }: Undoing,
): Map<GitPath, FileEntry | undefined> {
  const calls = steps.map(({ change }) => change?.call?.text ?? "").join("\n");
  const isAsked = within(paths ?? [""]);
  const isWanted = (path: GitPath) =>
    isAsked(path) &&
    (!exists(locate(present.captured.root, path)) || paths?.includes(path) ||
      calls.includes(displayPath(path).split("/").at(-1)!));
  const wanted = new Map<GitPath, FileEntry | undefined>();
  for (const { before, private: differences } of runs) {
    const earlier = differences.filter(({ path, from }) => from && isWanted(path)).map(({ path }) =>
      path
    );
    for (const [path, file] of withTheirLogs(earlier, privateFiles(before))) wanted.set(path, file);
  }
  return wanted;
}

/** Takes back commits, a change of branch and staging, as far as nothing has built on them. Gives warnings. */
async function wishForGit(
  runs: Comparison[],
  undoing: Undoing & { wishes: Wishes },
): Promise<string[]> {
  const { present, wishes } = undoing;
  const warnings: string[] = [];
  for (const now of present.captured.snapshot.repositories.filter(({ git }) => git)) {
    const [before, after] = [
      partAt(runs.at(-1)!.before, now.prefix),
      partAt(runs[0]!.after, now.prefix),
    ];
    if (!before?.git || !after?.git) continue;
    const hasMoved = before.head !== after.head || before.branch !== after.branch;
    const move = hasMoved
      ? await moveBack({ before, after, now }, { ...undoing, isOneRun: runs.length === 1 })
      : undefined;
    if (typeof move === "string") warnings.push(`${move}, so HEAD stays and only files change`);
    else if (move) wishes.moves.set(now.prefix, move);
    if (
      (wishes.moves.get(now.prefix) ?? now).head !== before.head ||
      (!hasMoved && !canChangeGit(present))
    ) continue;
    const [was, left, is] = [before, after, now].map(({ changes }) => keyedByPath(changes));
    for (const path of new Set([...was!.keys(), ...left!.keys()])) {
      const [then, since, still] = [was, left, is].map((changes) =>
        JSON.stringify([changes!.get(path)?.staged, changes!.get(path)?.flag])
      );
      if (since === still && (then !== since || hasMoved)) {
        wishes.staged.set(now.prefix + path, {
          staged: was!.get(path)?.staged,
          flag: was!.get(path)?.flag,
        });
      }
    }
  }
  return warnings;
}

/** The move back to where HEAD was, or the reason why there is none. */
async function moveBack(
  { before, after, now }: Record<"before" | "after" | "now", RepositorySnapshot>,
  { history, present, isOneRun }: Undoing & { isOneRun: boolean },
): Promise<HeadMove | string> {
  if (now.head !== after.head || now.branch !== after.branch) return "other commits have followed";
  if (!isOneRun) return "somebody else worked here meanwhile";
  const repository = present.captured.repositories.get(now.prefix)!;
  const [reader, refs] = [history.reader(now), await readRefs(repository.git, [])];
  const { head, branch } = before;
  const tip = refs.get(`refs/heads/${branch}`) ?? null;
  if (Object.keys(now.operation).length > 0 || await worktreeOn(repository, branch)) {
    return "git is in the middle of something";
  }
  if (branch === null || tip === head) return { head, branch, branches: [] };
  const pushed = [...refs].filter(([ref]) => ref.startsWith("refs/remotes/")).map(([, oid]) => oid);
  const without = head ? [head] : [];
  const { commits } = tip ? await listCommits(reader, { tips: [tip], without }) : { commits: [] };
  const unpushed = tip
    ? (await listCommits(reader, { tips: [tip], without: [...without, ...pushed] })).commits
    : [];
  if (unpushed.length < commits.length) return "its commits have been pushed";
  if (
    tip && branch !== after.branch &&
    tip !== after.others?.branches.find(({ name }) => name === branch)?.tip
  ) return "other commits have followed";
  return { head, branch, branches: [{ name: branch, from: tip, to: head }] };
}
