// What a restore must leave alone: whatever its safety save would not hold.
import { foldersOf, type GitPath, nativePath, nulTerminated } from "../git/git_path.ts";
import { readBlob } from "../git/objects.ts";
import { foldPath } from "./other_spellings.ts";
import { folderRules } from "../capture/survey.ts";
import { type Found, inspectFiles } from "../capture/inspect_files.ts";
import type { Scratch } from "../store/scratch.ts";
import { locate } from "../snapshot/snapshot.ts";
import { isInside, parentOf, upwardsFrom } from "../system/home.ts";
import { canWriteIn, exists, ifExists, isFolder, makePrivateFolder } from "../system/files.ts";
import type { FileStep } from "./plan_types.ts";
import type { RepositoryPair } from "./repository_pair.ts";

interface Place {
  root: string;
  scratch: Scratch;
}

/** The writes that would replace a file, or a folder of files, that no step deletes. */
export async function findObstructed(
  steps: Map<GitPath, FileStep>,
  place: Place,
): Promise<GitPath[]> {
  const created = steps.values().filter(({ from, to }) => to && !from).toArray();
  const paths = created.map(({ path }) => path);
  const deleted = new Set(steps.values().filter(({ to }) => !to).map(({ path }) => path));
  const folded = new Set(deleted.values().map(foldPath));
  const wayTo = (
    path: GitPath,
  ) => [...foldersOf(path).slice(1).map((folder) => folder.slice(0, -1)), path];
  const found = await inspectFiles(new Set(paths.flatMap(wayTo)), place);
  // The disk may find `readme` although it is `README` that is there, and about to go.
  const exact = await inspectFiles(found.keys(), { ...place, exactly: true });
  const goes = (path: GitPath) =>
    deleted.has(path) || (!exact.has(path) && folded.has(foldPath(path)));
  const isInTheWay = (path: GitPath) =>
    (found.get(path)?.kind ?? "folder") !== "folder" && !goes(path);

  const filled = new Set<GitPath>();
  for (const folder of new Set(paths.flatMap((path) => folderToList(path, found) ?? []))) {
    for (const file of await everythingIn(folder, place)) {
      if (!goes(file)) { for (const holder of foldersOf(file)) filled.add(holder); }
    }
  }
  return paths.filter((path) => filled.has(`${path}/`) || wayTo(path).some(isInTheWay));
}

/** Where to look for files below a path. One that Deno cannot name is looked at from above. */
function folderToList(path: GitPath, found: Map<GitPath, Found>): GitPath | undefined {
  const folder = foldersOf(`${path}/`).findLast((folder) => nativePath(folder) !== undefined)!;
  if (folder === "" || found.get(folder.slice(0, -1))?.kind === "folder") return folder;
}

/** Every file below a folder, ignored or not. Git's own `--killed` overlooks those in subfolders. */
async function everythingIn(folder: GitPath, { root, scratch }: Place): Promise<GitPath[]> {
  const path = `${root}/${nativePath(folder)}`;
  const files = await scratch.inFolder("sha1", path).records(["ls-files", "--others", "-z"]);
  return [...files, ...exists(`${path}.git`) ? [".git"] : []].map((file) => folder + file);
}

/**
 * Those of a repository's paths that git will ignore once the steps are done. They may have been
 * there, unsaved, when the checkpoint was made.
 */
export async function findIgnoredAfter(
  paths: GitPath[],
  { pair, steps, root, scratch }: Place & { pair: RepositoryPair; steps: Map<GitPath, FileStep> },
): Promise<GitPath[]> {
  if (paths.length === 0) return [];
  const { prefix, repository, saved } = pair;
  const mockup = scratch.temporaryPath();
  makePrivateFolder(mockup);
  const relative = paths.map((path) => path.slice(prefix.length));
  for (const folder of new Set(relative.flatMap(foldersOf))) {
    const name = nativePath(`${folder}.gitignore`);
    const step = steps.get(`${prefix}${folder}.gitignore`);
    const rules = step
      ? step.to && await readBlob(step.pair.reader, step.to.oid)
      : name && ifExists(() => Deno.readFileSync(`${root}/${nativePath(prefix)}${name}`));
    if (!name || !rules) continue;
    makePrivateFolder(parentOf(`${mockup}/${name}`));
    Deno.writeFileSync(`${mockup}/${name}`, rules, { mode: 0o600 });
  }
  const base = saved.git && repository
    ? repository.git
    : scratch.writer("sha1").with({ config: saved.git ? {} : folderRules(scratch) });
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

/** The paths whose folder does not let us add or remove a file. */
export function findReadOnly(paths: Iterable<GitPath>, root: string): GitPath[] {
  const nearest = (folder: string) => upwardsFrom(folder).find(isFolder) ?? "/";
  const owner = Deno.statSync(nearest(root)).uid;
  const isWritable = (folder: string) => {
    const { uid, mode } = Deno.statSync(folder);
    // Trying is slower, and leaves a trace in the folder's time.
    return (isInside(folder, root) && uid === owner && (mode! & 0o200) !== 0) || canWriteIn(folder);
  };
  const byFolder = Map.groupBy(paths, (path) => parentOf(locate(root, path)));
  return [...byFolder].flatMap(([folder, inside]) => isWritable(nearest(folder)) ? [] : inside);
}
