import type { Git } from "../git/git.ts";
import { displayPath, type GitPath, nativePath } from "../git/git_path.ts";
import { setEntries } from "../git/index_file.ts";
import { type Entry, SYMLINK } from "../git/objects.ts";
import { withCredentials } from "../git/remote.ts";
import { isEnabled, type Repository } from "../git/repository.ts";
import { locate } from "../snapshot/snapshot.ts";
import { alternates, type Scratch } from "../store/scratch.ts";
import { ifExists } from "../system/files.ts";
import { IS_WINDOWS } from "../system/home.ts";
import { canMakeLinks } from "../system/links.ts";
import type { FileEdit, RepositoryPlan } from "./plan_types.ts";

interface Place {
  root: string;
  scratch: Scratch;
}

/** A network share, a drive, or the root. */
const FILE_SYSTEM_ROOT = /^(?:\/\/[^/]+\/[^/]+|[a-z]:)?\//i;

/** Writes a repository's files: saved ones byte for byte, and committed ones as git would. */
export async function writeFiles(
  edits: FileEdit[],
  options: Place & { part: RepositoryPlan; repository: Repository | undefined },
): Promise<void> {
  const { part: { prefix, reader, objectFolders, canUseGit }, repository, root, scratch } = options;
  const kindOf = ({ path, to }: FileEdit) => {
    if (!to!.filtered || !repository || !canUseGit) return "exact";
    return /(^|\/)\.gitattributes$/.test(path) ? "attributes" : "filtered";
  };
  const { exact = [], attributes = [], filtered = [] } = Object.groupBy(edits, kindOf);
  const symlinks = String((repository && isEnabled(repository, "core.symlinks")) ?? true);
  await writeExactly(exact, {
    root,
    scratch,
    reader: reader.with({ config: { "core.symlinks": symlinks } }),
  });
  // The attributes say how to write the rest, so they go first. An LFS filter may have to download.
  for (const group of [attributes, filtered].filter(({ length }) => length > 0)) {
    const git = scratch.withIndex(
      withCredentials(repository!.git).with({ env: alternates(objectFolders) }),
    );
    await checkOut(git, group.map(({ path, to }) => [path.slice(prefix.length), to!]));
  }
}

/** Writes ignored files, and those outside the worktree. */
export async function writePrivateFiles(
  edits: FileEdit[],
  { root, scratch }: Place,
): Promise<void> {
  const rootOf = ({ path }: FileEdit) =>
    (IS_WINDOWS ? FILE_SYSTEM_ROOT : /^\//).exec(path)?.[0] ?? "";
  for (const [start, group] of Map.groupBy(edits.filter(({ to }) => to), rootOf)) {
    await writeExactly(group.map((edit) => ({ ...edit, path: edit.path.slice(start.length) })), {
      root: displayPath(start) || root,
      scratch,
      reader: scratch.reader("sha1"),
    });
  }
}

/** Writes entries where nothing is. Only a name that we cannot clear ourselves is forced. */
export async function checkOut(git: Git, entries: [GitPath, Entry][]): Promise<void> {
  if (entries.length === 0) return;
  await setEntries(git, entries);
  const foreign = entries.filter(([path]) => nativePath(path) === undefined);
  const write = (some: typeof entries, flags: string[]) =>
    git.run(["checkout-index", ...flags, "-z", "--stdin"], {
      input: some.map(([path]) => `${path}\0`).join(""),
    });
  if (foreign.length > 0) await write(foreign, ["--force"]);
  await write(entries.filter(([path]) => nativePath(path) !== undefined), []);
}

async function writeExactly(edits: FileEdit[], { root, scratch, reader }: Place & { reader: Git }) {
  if (edits.length === 0) return;
  Deno.mkdirSync(root, { recursive: true });
  // Without the right to make links, git writes a file that holds the link's target.
  const isLinkless = edits.some(({ to }) => to!.mode === SYMLINK) &&
    !canMakeLinks(scratch.temporaryPath());
  const config: Record<string, string> = isLinkless ? { "core.symlinks": "false" } : {};
  const git = scratch.withIndex(reader.with({ cwd: root, env: { GIT_WORK_TREE: root }, config }));
  await checkOut(git, edits.map(({ path, to }) => [path, to!]));
  for (const { path, to } of IS_WINDOWS ? [] : edits) {
    if (to!.permissions === undefined || !nativePath(path)) continue;
    ifExists(() => Deno.chmodSync(locate(root, path), to!.permissions!));
  }
}
