import { gitEnvironment } from "../git/environment.ts";
import { Git } from "../git/git.ts";
import { asLines, nulTerminated, refBytes } from "../git/git_path.ts";
import { removalEntry, setEntries, updatePaths } from "../git/index_file.ts";
import { asFile, describeObjects, NULL_OID, readRefs } from "../git/objects.ts";
import { copyObjects } from "../git/range.ts";
import { openRepository, type Repository, shallowCommits } from "../git/repository.ts";
import { addStash, dropStash } from "../git/stashes.ts";
import { fromByteString } from "../system/bytes.ts";
import { remove } from "../system/files.ts";
import type { RepositoryPlan } from "./plan_types.ts";

/** Whatever takes one of the repository's locks must outlive us, or a kill would leave the lock. */
const LOCKING = { detached: true };

/** Whether a plan writes anything in the repository's `.git`. */
export function changesGit(
  { action, move, current, saved, index, exact }: RepositoryPlan,
): boolean {
  if (action !== "update") return action !== "files only";
  return move.head !== current.head || move.branch !== current.branch ||
    move.branches.length + (move.stashes?.length ?? 0) + index.size > 0 ||
    (exact && JSON.stringify(saved.operation) !== JSON.stringify(current.operation));
}

/** Makes an empty repository, or linked worktree, in the place of a saved one that is gone. */
export async function createRepository(
  { saved, linkTo }: RepositoryPlan,
  root: string,
): Promise<Repository> {
  Deno.mkdirSync(root, { recursive: true });
  const git = new Git({ cwd: root, env: gitEnvironment(), config: {} });
  if (linkTo) {
    // Forced, since git may still list the worktree that was there.
    const add = ["worktree", "add", "--quiet", "--force", "--detach", "--no-checkout", "--", root];
    await linkTo.git.with({ env: { GIT_WORK_TREE: undefined } }).run(add, LOCKING);
  } else {
    await git.run(["init", "--quiet", `--object-format=${saved.format}`], LOCKING);
    if (saved.remote) await git.run(["remote", "add", "--", "origin", saved.remote], LOCKING);
  }
  return (await openRepository(root))!;
}

/** Takes away a repository that {@linkcode createRepository} made. */
export async function removeRepository(plan: RepositoryPlan, root: string): Promise<void> {
  const repository = plan.repository!;
  if (repository.gitDir !== repository.commonDir) {
    await updateBranches(plan.move.branches, repository);
    remove(repository.gitDir);
  }
  remove(`${root}/.git`);
}

/** The commits and staged content that a plan needs, without what the repository has refs to. */
export async function objectsToImport(
  { saved, move, exact, index }: RepositoryPlan,
  repository: Repository | undefined,
): Promise<{ tips: Set<string>; without: string[] }> {
  const refs = repository ? await readRefs(repository.git, []) : new Map<string, string>();
  const without = [...new Set([...refs.values(), repository?.head ?? []].flat())];
  const wanted = [
    move.head,
    ...move.branches.map(({ to }) => to),
    ...move.stashes?.map(({ oid, action }) => action === "add" ? oid : null) ?? [],
    ...exact ? saved.history?.tips ?? [] : [],
    ...index.values().flatMap(({ change }) => change?.staged ?? []).filter(asFile).map(({ oid }) =>
      oid
    ),
  ];
  return {
    tips: new Set(wanted.flatMap((oid) => oid ?? [])).difference(new Set(without)),
    without,
  };
}

/** Copies those into the repository. */
export async function importObjects(plan: RepositoryPlan, repository: Repository): Promise<void> {
  const { reader, shallow } = plan;
  const { git, commonDir } = repository;
  const objects = await objectsToImport(plan, repository);
  if (objects.tips.size === 0) return;
  await copyObjects(objects, { from: reader, to: git });
  const edges = new Set(shallow).difference(new Set(shallowCommits(repository)));
  const imported = asLines((await describeObjects(git, edges)).keys());
  if (imported) Deno.writeTextFileSync(`${commonDir}/shallow`, imported, { append: true });
}

const REASON = ["-m", "specweave: restore"];

/** Moves the branches, each only from where the plan saw it, then HEAD, and then the stashes. */
export async function moveHead({ move }: RepositoryPlan, repository: Repository): Promise<void> {
  const { git, gitDir } = repository;
  // HEAD must never be left on a branch that is gone.
  await updateBranches(move.branches.filter(({ to }) => to), repository);
  const ref = `refs/heads/${move.branch}`;
  if (move.branch === null) {
    const isThere = repository.branch === null && move.head === repository.head;
    if (!isThere) {
      await git.run(["update-ref", ...REASON, "--no-deref", "HEAD", move.head!], LOCKING);
    }
  } else if (move.branch !== repository.branch) {
    // An argument has to be UTF-8.
    if (ref.isWellFormed()) await git.run(["symbolic-ref", ...REASON, "HEAD", ref], LOCKING);
    else Deno.writeFileSync(`${gitDir}/HEAD`, fromByteString(`ref: ${refBytes(ref)}\n`));
  }
  await updateBranches(move.branches.filter(({ to }) => !to), repository);
  for (const stash of move.stashes ?? []) {
    await (stash.action === "add" ? addStash : dropStash)(git, stash);
  }
}

async function updateBranches(
  branches: RepositoryPlan["move"]["branches"],
  { git, format }: Repository,
) {
  const none = NULL_OID[format];
  const input = nulTerminated(
    branches.map(({ name, from, to }) =>
      `update refs/heads/${refBytes(name)}\0${to ?? none}\0${from ?? none}`
    ),
  );
  if (input) await git.run(["update-ref", ...REASON, "-z", "--stdin"], { input, ...LOCKING });
}

/** Sets the index's entries. Do it once the files are in place. */
export async function updateIndex(
  { index, sparse, saved }: RepositoryPlan,
  { git }: Repository,
): Promise<void> {
  if (index.size === 0) return;
  const removal = removalEntry(saved.format);
  await setEntries(git, [
    ...index.keys().map((path) => [path, removal] as const),
    ...index.entries().flatMap(([path, side]) => side.index.map((entry) => [path, entry] as const)),
  ], LOCKING);
  const marked = (flag: string) =>
    index.entries().filter(([, { change, file }]) => change?.flag === flag && file).map(([path]) =>
      path
    ).toArray();
  const input = nulTerminated(marked("intent-to-add"));
  if (input) {
    const add = [
      "add",
      "--intent-to-add",
      "--force",
      "--pathspec-from-file=-",
      "--pathspec-file-nul",
    ];
    await git.run(add, { input, ...LOCKING });
  }
  const hidden = { "assume-unchanged": [], "skip-worktree": sparse };
  for (const [flag, more] of Object.entries(hidden)) {
    await updatePaths(git, { flags: [`--${flag}`], paths: [...marked(flag), ...more], ...LOCKING });
  }
  // Without fresh stat data every later `git status` would read these files again.
  await git.run(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"], {
    accept: [1],
    ...LOCKING,
  });
}
