// Where a pool holds some paths' content besides the files of its snapshots. A staged LFS object
// can be taken out. A commit cannot be changed, nor checked out without its LFS objects.
import { lfsPointersOf } from "../capture/lfs.ts";
import { type GitPath, toGitPath, within } from "../git/git_path.ts";
import { readObjects } from "../git/objects.ts";
import type { ObjectFormat } from "../git/repository.ts";
import type { RepositorySnapshot, SavedCommits, Snapshot } from "../snapshot/snapshot.ts";
import type { Journal } from "../store/journal.ts";
import { Scratch } from "../store/scratch.ts";
import type { Store } from "../store/store.ts";
import { decode } from "../system/bytes.ts";
import { relativeTo } from "../system/home.ts";
import { parseJson } from "../system/json.ts";
import { searchCommits } from "./search_commits.ts";

/** What a pool holds of the paths. */
export interface Copies {
  /** By snapshot, its stashes and commits that hold content, in words. */
  holders: Map<string, string[]>;
  /** By each staged blob that was looked at, the LFS object that it points to, if any. */
  pointers: Map<string, string | undefined>;
}

/** A stash, a branch or HEAD, with the snapshots that saved it. */
interface Saved {
  what: string;
  tip: string;
  bases: string[];
  snapshots: string[];
}

/** All that the snapshots have of one repository. */
interface Gathered {
  format: ObjectFormat;
  paths: GitPath[];
  saved: Map<string, Saved>;
  staged: Set<string>;
}

/** Searches the journals of one pool for absolute paths. Hold the upkeep lock. */
export async function findCopies(
  store: Store,
  { journals, places }: { journals: Journal[]; places: string[] },
): Promise<Copies> {
  const copies: Copies = { holders: new Map(), pointers: new Map() };
  // The worktrees of a repository share its commits and stashes.
  const paths = journals.flatMap(({ worktree }) =>
    places.flatMap((place) => pathFrom(worktree, place) ?? [])
  ).map(toGitPath);
  if (paths.length === 0) return copies;
  using scratch = new Scratch(store, { pools: [store.pool(journals[0]!.about!.pool)] });
  const oids = new Set(
    journals.values().flatMap(({ log }) => log.newestFirst()).map(({ snapshot }) => snapshot),
  );
  const repositories = new Map<string, Gathered>();
  const note = (snapshot: string, what: string) =>
    copies.holders.getOrInsert(snapshot, []).push(what);
  for await (const [oid, bytes] of readObjects(scratch.reader("sha1"), [...oids])) {
    for (const part of (parseJson(decode(bytes)) as Snapshot).repositories) {
      const gathered = repositories.getOrInsertComputed(`${part.format} ${part.prefix}`, () => ({
        format: part.format,
        paths: [...new Set(paths.flatMap((path) => pathIn(part, path) ?? []))],
        saved: new Map(),
        staged: new Set(),
      }));
      gather(part, { gathered, snapshot: oid });
      if (hasPatchOf(part, gathered.paths)) note(oid, "the patch of a stopped rebase or `git am`");
    }
  }
  for (const { format, paths, saved, staged } of repositories.values()) {
    const git = scratch.reader(format);
    const pointers = await lfsPointersOf(git, staged);
    for (const oid of staged) copies.pointers.set(oid, pointers.get(oid));
    const holding = await searchCommits(git, { ranges: [...saved.values()], paths });
    for (const { what, snapshots } of holding) snapshots.forEach((oid) => note(oid, what));
  }
  return copies;
}

function gather(
  part: RepositorySnapshot,
  { gathered, snapshot }: { gathered: Gathered; snapshot: string },
): void {
  const { history, others, branch, changes, lfs } = part;
  const add = (what: string, tip: string, { bases }: SavedCommits) => {
    if (bases.includes(tip)) return;
    gathered.saved.getOrInsert([what, tip, bases].join(), { what, tip, bases, snapshots: [] })
      .snapshots.push(snapshot);
  };
  for (const tip of history?.tips ?? []) add(`commits of ${branch ?? "HEAD"}`, tip, history!);
  for (const { name, tip } of others?.branches ?? []) add(`commits of ${name}`, tip, others!);
  for (const { oid, message } of others?.stashes ?? []) add(`stash "${message}"`, oid, others!);
  if (Object.keys(lfs).length === 0) return;
  for (const { oid } of changes.flatMap(({ staged = [] }) => staged)) gathered.staged.add(oid);
}

function hasPatchOf({ operation }: RepositorySnapshot, paths: GitPath[]): boolean {
  const isNamed = paths.includes("") ? () => true : within(paths);
  return Object.values(operation).some((text) =>
    text.matchAll(/^diff --git a\/(.+?) b\//gm).some(([, path]) => isNamed(path!))
  );
}

/** A place as a worktree names it; `""` if it is all of the worktree. */
function pathFrom(worktree: string, place: string): string | undefined {
  return relativeTo(place, worktree) === undefined ? relativeTo(worktree, place) : "";
}

/** The same for a repository in a worktree. */
function pathIn({ prefix }: RepositorySnapshot, path: GitPath): GitPath | undefined {
  if (path === "" || prefix.startsWith(`${path}/`)) return "";
  if (path.startsWith(prefix)) return path.slice(prefix.length);
}
