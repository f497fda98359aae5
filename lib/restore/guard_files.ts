// What a restore must leave alone: whatever its safety save would not hold.
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { foldersOf, type GitPath, nativePath, nulTerminated } from "../git/git_path.ts";
import { setEntries } from "../git/index_file.ts";
import { EMPTY_BLOB, readBlob } from "../git/objects.ts";
import { isEnabled } from "../git/repository.ts";
import { folderRules } from "../snapshot/find_changes.ts";
import { inspectFiles } from "../snapshot/inspect_files.ts";
import type { Workbench } from "../snapshot/workbench.ts";
import { ifExists, makePrivateFolder } from "../system/files.ts";
import type { FileStep } from "./plan_files.ts";
import type { RepositoryPair } from "./repository_pair.ts";

interface Place {
  root: string;
  bench: Workbench;
}

/** The writes that would replace a file, or a folder of files, that no step deletes. */
export async function findObstructed(
  steps: Map<GitPath, FileStep>,
  place: Place,
): Promise<Set<GitPath>> {
  const created = steps.values().filter(({ from, to }) => to && !from).toArray();
  if (created.length === 0) return new Set();
  const paths = created.map(({ path }) => path);
  const deleted = new Set(steps.values().filter(({ to }) => !to).map(({ path }) => path));
  const git = place.bench.inFolder("sha1", place.root);
  await setEntries(git, paths.map((path) => [path, { mode: "100644", oid: EMPTY_BLOB.sha1 }]));
  const [found, killed] = await Promise.all([
    inspectFiles(paths, place),
    git.records(["ls-files", "-z", "--killed"]),
  ]);
  // Where case is ignored, `readme` is found although it is `README` that is there.
  const ignoresCase = created.some(({ pair: { repository } }) =>
    repository && isEnabled(repository, "core.ignorecase")
  );
  const renamed = new Set(ignoresCase ? deleted.values().map((path) => path.toLowerCase()) : []);
  const inTheWay = killed.filter((path) => !deleted.has(path));
  const filledFolders = new Set(inTheWay.flatMap(foldersOf));
  const filesOnTheWay = new Set(inTheWay.map((path) => `${path}/`));
  return new Set(
    paths.filter((path) =>
      (found.has(path) && found.get(path)!.kind !== "folder" && !renamed.has(path.toLowerCase())) ||
      filledFolders.has(`${path}/`) || foldersOf(path).some((folder) => filesOnTheWay.has(folder))
    ),
  );
}

/**
 * Those of a repository's paths that git will ignore once the steps are done. They may have been
 * there, unsaved, when the checkpoint was made.
 */
export async function findIgnoredAfter(
  paths: GitPath[],
  { pair, steps, root, bench }: Place & { pair: RepositoryPair; steps: Map<GitPath, FileStep> },
): Promise<GitPath[]> {
  if (paths.length === 0) return [];
  const { prefix, repository, saved } = pair;
  const mockup = bench.temporaryPath();
  makePrivateFolder(mockup);
  const relative = paths.map((path) => path.slice(prefix.length));
  for (const folder of new Set(relative.flatMap(foldersOf))) {
    const name = nativePath(`${folder}.gitignore`);
    const step = steps.get(`${prefix}${folder}.gitignore`);
    const rules = step
      ? step.to && await readBlob(step.pair.reader, step.to.oid)
      : name && ifExists(() => Deno.readFileSync(`${root}/${nativePath(prefix)}${name}`));
    if (!name || !rules) continue;
    makePrivateFolder(dirname(`${mockup}/${name}`));
    Deno.writeFileSync(`${mockup}/${name}`, Buffer.from(rules), { mode: 0o600 });
  }
  const base = saved.git && repository
    ? repository.git
    : bench.writer("sha1").with({ config: saved.git ? {} : folderRules(bench) });
  // This command takes names literally already, and refuses to be told so.
  const git = base.with({
    cwd: mockup,
    env: { GIT_WORK_TREE: mockup, GIT_LITERAL_PATHSPECS: undefined },
  });
  const input = nulTerminated(relative.map((path) => `./${path}`));
  const ignored = await git.records(["check-ignore", "--no-index", "-z", "--stdin"], {
    input,
    accept: [1],
  });
  return ignored.map((path) => prefix + path.slice(2));
}
