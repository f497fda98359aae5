import type { HeadMove, Undo } from "../history/manifest.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import { describeObjects, readRefs } from "../git/objects.ts";
import type { Capture } from "../capture/capture.ts";
import { emptyRepository, isWork, type Skip, type Snapshot } from "../snapshot/snapshot.ts";
import { Failure } from "../system/failure.ts";
import { shellQuote } from "../system/shell.ts";
import { listSome } from "../system/text.ts";
import { type Candidate, type FilePlan, planFiles } from "./plan_files.ts";
import { planRepository, type RepositoryPlan } from "./plan_repository.ts";
import { type ObjectSources, pairUp, type RepositoryPair } from "./repository_pair.ts";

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
