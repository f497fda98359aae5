import type { Git } from "../git/git.ts";
import { type GitPath, nulTerminated } from "../git/git_path.ts";
import { type Entry, GITLINK } from "../git/objects.ts";
import { isEnabled, type Repository } from "../git/repository.ts";
import { ifExists } from "../system/files.ts";
import type { Workbench } from "../store/workbench.ts";

/** What the index knows and `git status` does not tell. */
export interface IndexScan {
  submodules: GitPath[];
  /** Files whose edits git has been told to overlook. */
  hidden: Map<GitPath, "assume-unchanged" | "skip-worktree">;
  /** The entries of the paths that were asked for. */
  entries: Map<GitPath, Entry>;
}

const ANY_ENTRY = /(\S) (\d+) (\w+) \d\t([^\0]+)\0/g;
/** Passes over plain entries, which are nearly all, without a step of JavaScript for each. */
const UNUSUAL_ENTRY = /\0(?!H 1[02])(\S) (\d+) (\w+) \d\t([^\0]+)/g;

/** The given git on a copy of the index, so that every reader sees one state and none locks it. */
export function onIndexCopy(
  git: Git,
  { gitDir, bench }: { gitDir: string; bench: Workbench },
): Git {
  const copy = bench.temporaryPath();
  // The time is read first: an older one only makes git look at more files.
  const modified = ifExists(() => Deno.statSync(`${gitDir}/index`).mtime);
  if (modified) {
    Deno.copyFileSync(`${gitDir}/index`, copy);
    Deno.chmodSync(copy, 0o600);
    // With a newer time git would miss an edit made in the same second as the last `git add`.
    Deno.utimeSync(copy, modified, modified);
  }
  return git.with({ env: { GIT_INDEX_FILE: copy } });
}

/** Reads the index once, for its submodules, its hidden files and the `wanted` entries. */
export async function scanIndex(
  git: Git,
  { repository, wanted }: { repository: Repository; wanted: ReadonlySet<GitPath> },
): Promise<IndexScan> {
  const scan: IndexScan = { submodules: [], hidden: new Map(), entries: new Map() };
  // In a sparse checkout git itself clears the mark of any file that is on disk.
  const sparse = isEnabled(repository, "core.sparsecheckout");
  for await (const batch of git.recordBatches(["ls-files", "--stage", "-v", "-z"])) {
    const matches = `\0${batch}`.matchAll(wanted.size > 0 ? ANY_ENTRY : UNUSUAL_ENTRY);
    for (const [, tag, mode, oid, path] of matches) {
      if (wanted.has(path!)) scan.entries.set(path!, { mode: mode!, oid: oid! });
      if (mode === GITLINK) scan.submodules.push(path!);
      else if (tag === "h") scan.hidden.set(path!, "assume-unchanged");
      else if (/s/i.test(tag!) && !sparse) scan.hidden.set(path!, "skip-worktree");
    }
  }
  return scan;
}

/** Clears the marks that hide edits, in a private index. */
export async function unhide(git: Git, paths: Iterable<GitPath>): Promise<void> {
  const input = nulTerminated(paths);
  // Git honours only one of these flags in a run.
  for (const flag of ["--no-assume-unchanged", "--no-skip-worktree"]) {
    await git.run(["update-index", flag, "-z", "--stdin"], { input });
  }
}
