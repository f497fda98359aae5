// What git ignored must not come back where git sees it: the next `git add -A` or handoff would
// publish it. Such a file goes into a new folder that ignores itself, which needs no write to `.git`.
import { databaseOf } from "../capture/databases.ts";
import { indexEntries } from "../capture/private_index.ts";
import type { GitPath } from "../git/git_path.ts";
import { findIgnoredAfter } from "../restore/guard_files.ts";
import type { Plan, RepositoryPlan } from "../restore/plan_types.ts";
import { locate } from "../snapshot/snapshot.ts";
import { fromByteString } from "../system/bytes.ts";
import { exists } from "../system/files.ts";
import { isAbsolutePath } from "../system/home.ts";
import type { Recovering } from "./recover_files.ts";

/** What an undo works out too. */
export type Wishing = Omit<Recovering, "left" | "besidePlaces">;

const RULES = "# Made by specweave for files that git must not see.\n*\n";

/**
 * Moves the wishes that a plan would put in git's sight, and says whether there were any.
 * `wereIgnored` are the lost files that are known to have been ignored.
 */
export async function hideIgnored(
  plan: Plan,
  { state, wereIgnored }: { state: Wishing; wereIgnored: Set<GitPath> },
): Promise<boolean> {
  const originals = new Map(state.beside.map(([path, copy]) => [copy, path]));
  const originalOf = (place: GitPath) => {
    const [main] = databaseOf(place);
    const path = originals.get(main!);
    return originals.get(place) ?? (path ? path + place.slice(main!.length) : place);
  };
  const isCopy = (place: GitPath) => originalOf(place) !== place;
  const places = [...plan.privateSteps.keys()]
    .filter((place) => isCopy(place) || wereIgnored.has(place));
  const seen = await seenByGit(new Set([...places, ...places.map(originalOf)]), plan);
  const exposed = places.filter((place) => {
    const path = originalOf(place);
    // A repository that is made anew has lost its `info/exclude`, which is no reason to move a file.
    if (!isCopy(place)) return seen.has(place) && partOf(place, plan).repository;
    return seen.has(place) && (wereIgnored.has(path) || !seen.has(path));
  });
  // A database does not open without its logs.
  const moving = new Set(exposed.flatMap(databaseOf));
  for (const [folder, paths] of Map.groupBy(moving, folderOf)) {
    await moveIntoHiding(paths, { folder, state });
  }
  await state.history.transaction.flush();
  return exposed.length > 0;
}

/** The ignored files and folders that git will see once a plan has changed its rules. */
export async function uncoveredBy(plan: Plan): Promise<GitPath[]> {
  const changesRules = plan.steps.keys().some((path) => `/${path}`.endsWith("/.gitignore"));
  return changesRules ? [...await seenByGit(new Set(plan.captured.ignored), plan)] : [];
}

async function moveIntoHiding(
  paths: GitPath[],
  { folder, state }: { folder: GitPath; state: Wishing },
): Promise<void> {
  const { captured: { root }, history, privateFiles, wishes, beside } = state;
  const wished = [...privateFiles.keys(), ...wishes.files.keys()];
  // Always a new one, so that reversing this recovery uncovers no other's files.
  let hiding = `${folder}.recovered`;
  const isTaken = () =>
    exists(locate(root, hiding)) || wished.some((path) => `${path}/`.startsWith(`${hiding}/`));
  for (let number = 2; isTaken(); number++) hiding = `${folder}.recovered-${number}`;
  const oid = await history.transaction.addBytes("sha1", fromByteString(RULES));
  // Files are written in this order, so the rule is there before what it hides.
  privateFiles.set(`${hiding}/.gitignore`, { mode: "100644", oid });
  for (const path of paths) {
    const name = path.slice(folder.length).replace(/^\.gitignore$/, "$&.recovered");
    const copy = beside.find(([, copy]) => copy === path);
    const wanted = privateFiles.has(path) || !copy ? privateFiles : wishes.files;
    if (!wanted.has(path)) continue;
    wanted.set(`${hiding}/${name}`, wanted.get(path));
    wanted.delete(path);
    if (copy) copy[1] = `${hiding}/${name}`;
    else if (databaseOf(path)[0] === path) {
      beside.push([path, `${hiding}/${name}`, "no longer ignored"]);
    }
  }
}

/** Those of the paths that some repository will track or list as untracked after a plan. */
async function seenByGit(paths: Set<GitPath>, plan: Plan): Promise<Set<GitPath>> {
  const { root, job: { transaction: scratch } } = plan.captured;
  const seen: GitPath[] = [];
  // A path outside is in no repository, or it would be in that one's checkpoints.
  const inside = paths.values().filter((path) => !isAbsolutePath(path));
  for (const [pair, own] of Map.groupBy(inside, (path) => partOf(path, plan))) {
    // The rules may be among the files that come back, and be ignored themselves.
    const steps = new Map(plan.steps);
    const hidden = { ...pair, reader: scratch.reader("sha1") };
    for (const [path, edit] of plan.privateSteps) steps.set(path, { ...edit, pair: hidden });
    const relative = (path: GitPath) => path.slice(pair.prefix.length);
    const [ignored, tracked] = await Promise.all([
      findIgnoredAfter(own, { pair, steps, root, scratch }).then((all) => new Set(all)),
      pair.repository && indexEntries(pair.repository.git, new Set(own.map(relative))),
    ]);
    seen.push(...own.filter((path) => !ignored.has(path) || tracked?.has(relative(path))));
  }
  return new Set(seen);
}

function partOf(path: GitPath, { repositories }: Plan): RepositoryPlan {
  return repositories.findLast(({ prefix }) => path.startsWith(prefix))!;
}

function folderOf(path: GitPath): GitPath {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
