import type { Capture } from "../capture/capture.ts";
import { withSafetyCopies } from "../capture/safety_copies.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import { readRefs } from "../git/objects.ts";
import {
  allChanges,
  emptyRepository,
  isWork,
  partAt,
  type Skip,
  type Snapshot,
} from "../snapshot/snapshot.ts";
import { Failure } from "../system/failure.ts";
import { shellQuote } from "../system/shell.ts";
import { planFiles } from "./plan_files.ts";
import { planPrivateFiles } from "./plan_private_files.ts";
import { planRepository } from "./plan_repository.ts";
import type { Candidate, Plan, PlanOptions, RepositoryPlan } from "./plan_types.ts";
import { pairUp, type RepositoryPair } from "./repository_pair.ts";
import { verifyPlan } from "./verify.ts";

/** The commits that a checkpoint builds on are not to be had here. */
export class MissingBase extends Failure {}

/** Works out how to get from the captured state to `target`, and checks that all it needs is whole. */
export async function planRestore(target: Snapshot, given: PlanOptions): Promise<Plan> {
  const { reversal, paths, privateFiles = new Map() } = given;
  // Git may call a file unchanged whose bytes still differ from the saved ones.
  const captured = await withSafetyCopies(given.captured, {
    paths: [...allChanges(target).map(([path]) => path), ...reversal?.touched ?? []],
    privatePaths: privateFiles.keys(),
    saved: target,
  });
  const options = { ...given, captured };
  const removable = await repositoriesToRemove(options);
  const parts = [
    ...target.repositories,
    ...captured.snapshot.repositories.map(emptyRepository)
      .filter(({ prefix }) => removable.has(prefix) && !partAt(target, prefix)),
  ];
  const repositories: RepositoryPlan[] = [];
  const absent: (Skip & { hasWork: boolean })[] = [];
  let candidates: Candidate[] = [];
  for (const saved of parts) {
    const pair = await pairUp(saved, options);
    const isBeyondReach = absent.some(({ path }) => saved.prefix.startsWith(path));
    if (!paths && pair.canUseGit && (!pair.hasBase || isBeyondReach)) {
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
  const files = await planFiles(candidates, { ...options, target: { ...target, skipped } });
  for (const { hasWork, ...skip } of absent) if (hasWork) files.blocked.push(skip);
  files.blocked.push(...leftToGit(repositories, captured));
  const privateSteps = await planPrivateFiles(privateFiles, { captured, files });
  const plan = { ...files, privateSteps, captured, repositories };
  await verifyPlan(plan, options.id);
  return plan;
}

/** The repositories that the change being reversed made, if nobody has committed in them since. */
async function repositoriesToRemove(
  { reversal, captured, paths }: PlanOptions,
): Promise<Set<GitPath>> {
  const prefixes = new Set<GitPath>();
  for (
    const [prefix, { created, head, branches, stashes }] of Object.entries(reversal?.moves ?? {})
  ) {
    const repository = captured.repositories.get(prefix);
    if (paths || !created || !repository || ![head, null].includes(repository.head)) continue;
    const isOurs = ([ref, oid]: [string, string]) =>
      branches.some(({ name, to }) => ref === `refs/heads/${name}` && oid === to) ||
      (ref === "refs/stash" && stashes?.some((stash) => stash.oid === oid));
    const isLinked = repository.gitDir !== repository.commonDir;
    if (isLinked || (await readRefs(repository.git, [])).entries().every(isOurs)) {
      prefixes.add(prefix);
    }
  }
  return prefixes;
}

/** Where git cannot be used only the files come back, and the rest must not pass for restored. */
function leftToGit(repositories: RepositoryPlan[], { damage }: Capture): Skip[] {
  return repositories.filter(({ saved, canUseGit }) => saved.git && !canUseGit).map(
    ({ prefix, repository }) => {
      const cause = repository
        ? "it has another object format now"
        : `it is damaged${damage ? ` (${damage})` : ""}`;
      const reason =
        `${cause}, so commits and staged state stay as they are. To get those too, move it away and run this again`;
      return { path: `${prefix}.git`, reason };
    },
  );
}

function missingBase({ saved, repository, shallow }: RepositoryPair, id: string): Failure {
  const base = (saved.history?.bases[0] ?? saved.head)!.slice(0, 10);
  const getIt = repository
    ? `Run \`git fetch${shallow.length > 0 ? " --unshallow" : ""}\` and try again`
    : `Run \`git clone ${shellQuote(saved.remote ?? "URL")}\` and restore in the clone`;
  return new MissingBase(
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
