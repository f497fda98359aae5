// Git works on a copy of the index, so that it never locks the real one and can be shown what is
// hidden. A copy that stays between saves also keeps what git learns about the files' times.
import type { Git } from "../git/git.ts";
import { type GitPath, nulTerminated } from "../git/git_path.ts";
import { type Entry, GITLINK } from "../git/objects.ts";
import { isEnabled, type Layout } from "../git/repository.ts";
import { ifExists, makePrivateFolder, remove, rename } from "../system/files.ts";
import { parentOf } from "../system/home.ts";
import type { IndexScan } from "./save_cache.ts";

/** Passes over plain entries, which are nearly all, without a step of JavaScript for each. */
const UNUSUAL_ENTRY = /\0(?!H 1[02])(\S) (\d+) \w+ \d\t([^\0]+)/g;

/** Copies a repository's index to `path`, in one step. Gives the time of both, if there is one. */
export function copyIndex({ gitDir }: Layout, path: string): Date | undefined {
  makePrivateFolder(parentOf(path));
  // A git that was killed leaves its lock.
  remove(`${path}.lock`);
  // The time is read first: an older one only makes git look at more files.
  const modified = ifExists(() => Deno.statSync(`${gitDir}/index`).mtime);
  if (!modified) return void remove(path);
  Deno.copyFileSync(`${gitDir}/index`, `${path}.new`);
  Deno.chmodSync(`${path}.new`, 0o600);
  // With a newer time git would miss an edit made in the same second as the last `git add`.
  Deno.utimeSync(`${path}.new`, modified, modified);
  rename(`${path}.new`, path);
  return modified;
}

/** Reads the index for its submodules and its hidden files. */
export async function scanIndex(git: Git, layout: Layout): Promise<IndexScan> {
  const scan: IndexScan = { submodules: [], hidden: [] };
  // In a sparse checkout git itself clears the mark of any file that is on disk.
  const sparse = isEnabled(layout, "core.sparsecheckout");
  for await (const batch of git.batches(["ls-files", "--stage", "-v", "-z"])) {
    for (const [, tag, mode, path] of `\0${batch}`.matchAll(UNUSUAL_ENTRY)) {
      if (mode === GITLINK) scan.submodules.push(path!);
      else if (tag === "h") scan.hidden.push([path!, "assume-unchanged"]);
      else if (/s/i.test(tag!) && !sparse) scan.hidden.push([path!, "skip-worktree"]);
    }
  }
  return scan;
}

/** Clears the marks that hide edits. */
export async function unhide(git: Git, paths: Iterable<GitPath>): Promise<void> {
  const input = nulTerminated(paths);
  // Git honours only one of these flags in a run.
  for (const flag of ["--no-assume-unchanged", "--no-skip-worktree"]) {
    await git.run(["update-index", flag, "-z", "--stdin"], { input });
  }
}

/** The index's entries for those of the paths that it has, with the letter of `ls-files -v`. */
export async function indexEntries(
  git: Git,
  wanted: ReadonlySet<GitPath>,
): Promise<Map<GitPath, { entry: Entry; tag: string }>> {
  const entries = new Map<GitPath, { entry: Entry; tag: string }>();
  if (wanted.size === 0) return entries;
  // Git lists them in this order too. Searching the text spares a step of JavaScript for each entry.
  const waiting = [...wanted].sort().reverse();
  for await (const batch of git.batches(["ls-files", "--stage", "-v", "-z"])) {
    const last = batch.slice(
      batch.indexOf("\t", batch.lastIndexOf("\0", batch.length - 2)) + 1,
      -1,
    );
    for (let from = 0; waiting.length > 0 && waiting.at(-1)! <= last;) {
      const path = waiting.pop()!;
      for (let tab = from; (tab = batch.indexOf(`\t${path}\0`, tab + 1)) !== -1;) {
        const fields = batch.slice(batch.lastIndexOf("\0", tab) + 1, tab);
        // That was the end of a name with a tab in it.
        if (fields.includes("\t")) continue;
        const [tag, mode, oid] = fields.split(" ");
        entries.set(path, { entry: { mode: mode!, oid: oid! }, tag: tag! });
        from = tab;
        break;
      }
    }
  }
  return entries;
}
