import { VERSION_CONTROL, versionControlFolders } from "./version_control.ts";
import { type GitPath, outside } from "../git/git_path.ts";
import { asFile, EMPTY_TREE, rawDiff } from "../git/objects.ts";
import { type Repository, withoutFilters } from "../git/repository.ts";
import { type Budget, GENERATED_FOLDERS } from "./budget.ts";
import { inspectFiles } from "./inspect_files.ts";
import { readStatus, type Status } from "./read_status.ts";
import { onIndexCopy, scanIndex, unhide } from "./scan_index.ts";
import type { Change, Skip } from "../snapshot/snapshot.ts";
import type { Workbench } from "../store/workbench.ts";

/** The paths of one repository that may hold work. No content has been read yet. */
export interface Findings {
  changes: Map<GitPath, Change>;
  /** Those whose bytes are wanted, and what it means if the file turns out to be missing. */
  toRead: Map<GitPath, "deleted" | "unchanged">;
  /** Submodules and nested repositories, each ending in `/`. */
  nested: Set<GitPath>;
  skipped: Skip[];
}

/** What to look for. */
export interface Search {
  bench: Workbench;
  budget: Budget;
  /** Whether to look for untracked files. */
  untracked: boolean;
  /** Paths to take even if git reports nothing, and whether each is only pinned. */
  named: Map<GitPath, { pinned: boolean }>;
  runFilters: boolean;
}

/** Finds what differs from HEAD in the index or on disk, writing nothing to the repository. */
export async function findChanges(repository: Repository, search: Search): Promise<Findings> {
  const { root, gitDir, head, format } = repository;
  const { bench, named, runFilters } = search;
  const plain = runFilters ? repository.git : withoutFilters(repository);
  const git = onIndexCopy(plain, { gitDir, bench });
  // Status compares with whatever HEAD is by now, so the staged side is asked for separately.
  const [firstStatus, staged, index] = await Promise.all([
    readStatus(git, search),
    rawDiff(git, ["diff-index", "--cached", head ?? EMPTY_TREE[format], "--"]),
    scanIndex(git, { repository, wanted: new Set(named.keys()) }),
  ]);
  let status = firstStatus;
  if (index.hidden.size > 0) {
    const onDisk = await inspectFiles(index.hidden.keys(), { root, bench });
    const shown = [...index.hidden].filter(([path, by]) =>
      by !== "skip-worktree" || onDisk.has(path)
    );
    await unhide(git, shown.map(([path]) => path));
    status = await readStatus(git, search);
  }

  const findings = fromUntracked(status, root);
  const { changes, toRead } = findings;
  const removed: GitPath[] = [];
  for (const { path, from, to } of staged) {
    changes.set(path, { path, base: from, staged: status.conflicts.get(path) ?? (to ? [to] : []) });
    if (status.conflicts.has(path)) toRead.set(path, "deleted");
    else if (asFile(to)) toRead.set(path, "unchanged");
    else if (!toRead.has(path) && asFile(from)) removed.push(path);
  }
  // What is out of the index, on disk and not untracked is ignored: neither saved nor deleted.
  const ignored = await inspectFiles(removed, { root, bench, exactly: true });
  for (const path of removed) {
    if (ignored.get(path)?.kind !== "file") changes.get(path)!.file = null;
  }
  for (const [path, { letter, index: entry }] of status.edited) {
    const change = changes.getOrInsert(path, { path, base: entry });
    change.flag = letter === "A" ? "intent-to-add" : index.hidden.get(path);
    if (letter === "A") change.staged = change.base && [];
    toRead.set(path, "deleted");
  }
  for (const path of index.submodules) findings.nested.add(`${path}/`);
  const present = await inspectFiles(named.keys(), { root, bench, exactly: true });
  for (const [path, { pinned }] of named) {
    if (toRead.has(path) || !present.has(path)) continue;
    const base = index.entries.get(path);
    const known = changes.get(path);
    if (known ? !pinned || ignored.get(path)?.kind !== "file" : base && !pinned) continue;
    changes.set(path, {
      path,
      base,
      flag: index.hidden.get(path),
      ...known,
      pinned: pinned || undefined,
    });
    toRead.set(path, "unchanged");
  }
  return findings;
}

/** The same for a folder without git, where every file is untracked. */
export async function findFiles(root: string, search: Search): Promise<Findings> {
  const git = search.bench.inFolder("sha1", root).with({ config: folderRules(search.bench) });
  const findings = fromUntracked(await readStatus(git, search), root);
  const present = await inspectFiles(search.named.keys(), { ...search, root, exactly: true });
  for (const [path, { pinned }] of search.named) {
    if (findings.toRead.has(path) || !present.has(path)) continue;
    findings.changes.set(path, { path, pinned: pinned || undefined });
    findings.toRead.set(path, "unchanged");
  }
  return findings;
}

/** The configuration that makes git ignore what we leave out of a folder without git. */
export function folderRules(bench: Workbench): Record<string, string> {
  const path = bench.temporaryPath();
  const rules = [...GENERATED_FOLDERS].map((name) => `${name}/\n`).join("");
  Deno.writeTextFileSync(path, rules, { mode: 0o600 });
  return { "core.excludesFile": path };
}

function fromUntracked(status: Status, root: string): Findings {
  const stores = versionControlFolders(status.untracked, root);
  const untracked = status.untracked.filter(outside(stores));
  const skipped = [...status.skipped, ...stores.map((path) => ({ path, reason: VERSION_CONTROL }))];
  const files = untracked.filter((path) => !path.endsWith("/"));
  return {
    changes: new Map(files.map((path) => [path, { path }])),
    toRead: new Map(files.map((path) => [path, "deleted"])),
    nested: new Set(untracked.filter((path) => path.endsWith("/"))),
    skipped,
  };
}
