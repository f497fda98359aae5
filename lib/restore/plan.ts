import type { HeadMove, Undo } from "../checkpoint/manifest.ts";
import { displayPath, type GitPath, outsideAll } from "../git/git_path.ts";
import { describeObjects, readRefs } from "../git/objects.ts";
import type { Capture } from "../snapshot/capture.ts";
import { emptyRepository, isWork, type Skip, type Snapshot } from "../snapshot/snapshot.ts";
import { Failure } from "../system/failure.ts";
import { shellQuote } from "../system/shell.ts";
import { listSome } from "../system/text.ts";
import { chooseMove } from "./choose_move.ts";
import { isLedger } from "./ledger_merge.ts";
import { type Candidate, type FilePlan, isSameFile, planFiles } from "./plan_files.ts";
import {
  comparePaths,
  type ObjectSources,
  pairUp,
  type PathState,
  type RepositoryPair,
  sameIndex,
} from "./repository_pair.ts";

/** What happens inside one repository's `.git`. */
export interface RepositoryPlan extends RepositoryPair {
  action: "update" | "create" | "remove" | "files only";
  move: HeadMove;
  /** HEAD ends on the saved commit and everything is restored. */
  exact: boolean;
  /** The paths whose index entries or marks change, relative to the repository. */
  index: Map<GitPath, PathState>;
  /** Those that a sparse checkout leaves off the disk. */
  sparse: Set<GitPath>;
}

/** Everything that a restore or a pickup will do. Making it changes nothing. */
export interface Plan extends FilePlan {
  root: string;
  repositories: RepositoryPlan[];
}

/** Options of {@linkcode planRestore}. */
export interface PlanOptions extends ObjectSources {
  captured: Capture;
  /** The checkpoint's id, for messages and the name of a spare branch. */
  id: string;
  undo?: Undo | undefined;
  /** Where HEAD stays, restore every file and not only the changed ones. */
  all?: boolean | undefined;
  /** Only these files and folders; HEAD then never moves. */
  paths?: GitPath[] | undefined;
  /** Where HEAD goes in the top repository, if the caller has decided that. */
  move?: HeadMove;
}

/** Works out how to get from the captured state to `target`. */
export async function planRestore(target: Snapshot, options: PlanOptions): Promise<Plan> {
  const { captured, undo, bench, paths } = options;
  const removable = await repositoriesToRemove(options);
  const parts = [
    ...target.repositories,
    ...captured.snapshot.repositories.map(emptyRepository).filter(({ prefix }) =>
      removable.has(prefix) && !target.repositories.some((part) => part.prefix === prefix)
    ),
  ];
  const repositories: RepositoryPlan[] = [];
  const absent: (Skip & { hasWork: boolean })[] = [];
  let candidates: Candidate[] = [];
  for (const saved of parts) {
    const pair = await pairUp(saved, options);
    const isBeyondReach = absent.some(({ path }) => saved.prefix.startsWith(path));
    if (!paths && (!pair.hasBase || isBeyondReach)) {
      if (saved.prefix === "") throw missingBase(pair, options.id);
      const hasWork = saved.changes.some(isWork) || Boolean(saved.history?.unpushed);
      absent.push({ path: saved.prefix, reason: missingNested(pair), hasWork });
      continue;
    }
    const planned = await planRepository(pair, { ...options, remove: removable.has(saved.prefix) });
    repositories.push(planned.plan);
    candidates = candidates.concat(planned.candidates);
  }
  const skipped = [...target.skipped, ...absent];
  const files = await planFiles(candidates, {
    captured,
    target: { ...target, skipped },
    undo,
    bench,
  });
  for (const { hasWork, ...skip } of absent) if (hasWork) files.blocked.push(skip);
  await checkContent(files, options.id);
  return { ...files, root: captured.root, repositories };
}

async function planRepository(pair: RepositoryPair, options: PlanOptions & { remove: boolean }) {
  const { prefix, current, saved, repository } = pair;
  const { captured, undo, paths, all, remove } = options;
  const sides = await comparePaths(pair);
  const isClean = JSON.stringify(current.operation) === JSON.stringify(saved.operation) ||
      Object.keys(current.operation).length === 0
    ? sides.entries().every(([path, { from, to }]) =>
      !from.change || !isWork(from.change) || isLedger(prefix + path) ||
      (isSameFile(from, to.file) && (!from.change.staged || sameIndex(from, to)))
    )
    : false;
  const action: RepositoryPlan["action"] = remove
    ? "remove"
    : !saved.git || (!repository && paths)
    ? "files only"
    : repository
    ? "update"
    : "create";
  const stay = { head: current.head, branch: current.branch, branches: [] };
  const move = options.move ?? (paths || !saved.git ? stay : await chooseMove(pair, {
    isClean: isClean || action === "create",
    undone: undo?.moves[prefix],
    spareBranch: `restored-${options.id}`,
  }));
  const isAtSaved = remove || move.head === saved.head;
  const touched = new Set(undo?.touched);
  const isUnasked = outsideAll(paths ?? [""]);
  const unheld = new Set(captured.snapshot.skipped.map(({ path }) => path));
  const offDisk = await pathsOffDisk(pair, sides.size);

  const plan: RepositoryPlan = {
    ...pair,
    action,
    move,
    exact: isAtSaved && !paths,
    index: new Map(),
    sparse: new Set(),
  };
  const candidates: Candidate[] = [];
  for (const [relative, { from, to }] of sides) {
    const path = prefix + relative;
    const wasChanged = to.change !== undefined || touched.has(path);
    const isWanted = wasChanged || (pair.hasBase && (isAtSaved || all || paths));
    if (isUnasked(path) || !isWanted) continue;
    const staysOffDisk = offDisk.has(relative) && !to.change && to.file;
    const now = offDisk.has(relative) && !from.change ? { ...from, file: undefined } : from;
    if (!staysOffDisk) candidates.push({ path, pair, from: now, to });
    // On another commit the saved index would stage a revert of everything since.
    const isStaged = isAtSaved || (to.change?.staged && !to.index[0]?.stage);
    const differs = !sameIndex(from, to) ||
      (to.change?.flag && to.change.flag !== from.change?.flag);
    const isHeld = !unheld.has(path) || from.change?.staged || from.change?.file !== undefined;
    if (!isStaged || !differs || !isHeld || (action !== "update" && action !== "create")) continue;
    plan.index.set(relative, to);
    if (staysOffDisk) plan.sparse.add(relative);
  }
  return { plan, candidates };
}

/** The index's paths that git has been told not to expect on disk. */
async function pathsOffDisk(
  { repository }: RepositoryPair,
  changed: number,
): Promise<Set<GitPath>> {
  const paths = new Set<GitPath>();
  if (!repository || changed === 0) return paths;
  for await (const batch of repository.git.recordBatches(["ls-files", "-t", "-z"])) {
    for (const [, path] of `\0${batch}`.matchAll(/\0S ([^\0]+)/g)) paths.add(path!);
  }
  return paths;
}

/** The repositories that the restore being undone made, if nobody has committed in them since. */
async function repositoriesToRemove({ undo, captured, paths }: PlanOptions): Promise<Set<GitPath>> {
  const prefixes = new Set<GitPath>();
  for (const [prefix, { created, head, branches }] of Object.entries(undo?.moves ?? {})) {
    const repository = captured.repositories.get(prefix);
    if (paths || !created || !repository || ![head, null].includes(repository.head)) continue;
    const isOurs = ([ref, oid]: [string, string]) =>
      branches.some(({ name, to }) => ref === `refs/heads/${name}` && oid === to);
    if ((await readRefs(repository.git, [])).entries().every(isOurs)) prefixes.add(prefix);
  }
  return prefixes;
}

/** A partial clone may never have fetched a committed file. */
async function checkContent({ steps }: FilePlan, id: string): Promise<void> {
  const committed = steps.values().filter(({ to }) => to?.filtered);
  for (const [{ reader, saved }, group] of Map.groupBy(committed, ({ pair }) => pair)) {
    const present = await describeObjects(reader, group.map(({ to }) => to!.oid));
    const lacking = group.filter(({ to }) => !present.has(to!.oid)).map(({ path }) =>
      displayPath(path)
    );
    if (lacking.length === 0) continue;
    throw new Failure(`Cannot restore ${id}: this partial clone lacks ${listSome(lacking)}`, {
      hint: `Fetch them with \`git archive ${
        saved.history?.bases[0] ?? saved.head
      } >/dev/null\`, then try again`,
    });
  }
}

function missingBase({ saved, repository, shallow }: RepositoryPair, id: string): Failure {
  const base = (saved.history?.bases[0] ?? saved.head)!.slice(0, 10);
  const getIt = repository
    ? `Run \`git fetch${shallow.length > 0 ? " --unshallow" : ""}\` and try again`
    : `Run \`git clone ${shellQuote(saved.remote ?? "URL")}\` and restore in the clone`;
  return new Failure(
    `Cannot restore checkpoint ${id}: it builds on commit ${base}, which is not here`,
    {
      hint: `${getIt}, or add \`-- .\` to get only the files that it changed`,
    },
  );
}

function missingNested({ saved: { remote, prefix }, repository }: RepositoryPair): string {
  const folder = shellQuote(displayPath(prefix));
  const getIt = repository
    ? `\`git -C ${folder} fetch\``
    : `\`git submodule update --init\` or \`git clone ${shellQuote(remote ?? "URL")} ${folder}\``;
  return `the commits that it builds on are not here; run ${getIt}, then restore again`;
}
