import { Buffer } from "node:buffer";
import { gitEnvironment } from "../git/environment.ts";
import { Git } from "../git/git.ts";
import { asLines, nulTerminated } from "../git/git_path.ts";
import { removalEntry, setEntries, updatePaths } from "../git/index_file.ts";
import { asFile, describeObjects, NULL_OID, readRefs } from "../git/objects.ts";
import { copyObjects } from "../git/range.ts";
import { openRepository, type Repository, shallowCommits } from "../git/repository.ts";
import type { RepositoryPlan } from "./plan_repository.ts";

/** Whatever takes one of the repository's locks must outlive us, or a kill would leave the lock. */
const LOCKING = { detached: true };

/** Makes an empty repository in the place of a saved one that is gone. */
export async function createRepository(
  { saved }: RepositoryPlan,
  root: string,
): Promise<Repository> {
  Deno.mkdirSync(root, { recursive: true });
  const git = new Git({ cwd: root, env: gitEnvironment(), config: {} });
  await git.run(["init", "--quiet", `--object-format=${saved.format}`], LOCKING);
  if (saved.remote) await git.run(["remote", "add", "--", "origin", saved.remote], LOCKING);
  return (await openRepository(root))!;
}

/** Copies the commits and staged content that the repository lacks into it. */
export async function importObjects(plan: RepositoryPlan, repository: Repository): Promise<void> {
  const { reader, saved, move, exact, index, shallow } = plan;
  const { git, head, commonDir } = repository;
  const known = [...(await readRefs(git, [])).values(), ...head ? [head] : []];
  const commits = [
    move.head,
    ...move.branches.map(({ to }) => to),
    ...exact ? saved.history?.tips ?? [] : [],
  ];
  const blobs = index.values().flatMap(({ change }) => change?.staged ?? []).filter(asFile).map((
    { oid },
  ) => oid);
  const tips = new Set([...commits.flatMap((commit) => commit ?? []), ...blobs]).difference(
    new Set(known),
  );
  if (tips.size === 0) return;
  await copyObjects({ tips, without: known }, { from: reader, to: git });
  const edges = new Set(shallow).difference(new Set(shallowCommits(repository)));
  const imported = asLines((await describeObjects(git, edges)).keys());
  if (imported) Deno.writeTextFileSync(`${commonDir}/shallow`, imported, { append: true });
}

/** Moves the branches, each only from where the plan saw it, and then HEAD. */
export async function moveHead({ move }: RepositoryPlan, repository: Repository): Promise<void> {
  const { git, format } = repository;
  const none = NULL_OID[format];
  const reason = ["-m", "specweave: restore"];
  const update = async (branches: typeof move.branches) => {
    const lines = branches.map(({ name, from, to }) =>
      `update refs/heads/${name}\0${to ?? none}\0${from ?? none}`
    );
    const input = Buffer.from(nulTerminated(lines));
    if (lines.length > 0) {
      await git.run(["update-ref", ...reason, "-z", "--stdin"], { input, ...LOCKING });
    }
  };
  // HEAD must never be left on a branch that is gone.
  await update(move.branches.filter(({ to }) => to));
  if (move.branch !== null && move.branch !== repository.branch) {
    await git.run(["symbolic-ref", ...reason, "HEAD", `refs/heads/${move.branch}`], LOCKING);
  } else if (
    move.branch === null && (repository.branch !== null || move.head !== repository.head)
  ) {
    await git.run(["update-ref", ...reason, "--no-deref", "HEAD", move.head!], LOCKING);
  }
  await update(move.branches.filter(({ to }) => !to));
}

/** Sets the index's entries. Do it once the files are in place. */
export async function updateIndex(
  { index, sparse, saved }: RepositoryPlan,
  { git }: Repository,
): Promise<void> {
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
