import { findWorktree } from "../git/find_worktree.ts";
import { GitFailure } from "../git/git.ts";
import { displayPath } from "../git/git_path.ts";
import { gitIn, readLayout } from "../git/repository.ts";
import { canonical, canonicalEntry } from "../system/files.ts";

const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** What `git clean` would remove. Only git knows: it takes a whole ignored folder for one file in it. */
export async function wouldClean(
  { directory, args }: { directory: string; args: string[] },
  signal?: AbortSignal,
): Promise<string[]> {
  try {
    const worktree = findWorktree(directory);
    const layout = worktree && await readLayout(worktree, signal);
    if (!layout) return [];
    const git = gitIn(layout, signal).with({
      cwd: directory,
      env: { GIT_LITERAL_PATHSPECS: undefined },
    });
    const listing = await git.bytes(["clean", "--dry-run", ...args]);
    return Array.from(
      listing.matchAll(/^Would remove (.+)$/gm),
      ([, name]) =>
        canonicalEntry(
          `${canonical(directory)}/${displayPath(unquoted(name!)).replace(/\/$/, "")}`.replace(
            /\/\.$/,
            "",
          ),
        ),
    );
  } catch (error) {
    // The call itself will fail in the same way.
    if (!(error instanceof GitFailure)) throw error;
    return [];
  }
}

function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name.slice(1, -1).replace(
    /\\([0-7]{3}|.)/g,
    (_, code) => code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
}
