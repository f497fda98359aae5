// Looks for paths in saved commits. `git` reads only the pool, so what it finds is stored here.
import type { Git } from "../git/git.ts";
import { asLines, type GitPath } from "../git/git_path.ts";
import { readCommitLinks } from "../store/sweep.ts";

/** The commits from a tip down to those that the remote has. */
interface Range {
  tip: string;
  bases: string[];
}

/** The ranges that hold content of the paths. */
export async function searchCommits<T extends Range>(
  git: Git,
  { ranges, paths }: { ranges: T[]; paths: GitPath[] },
): Promise<T[]> {
  if (ranges.length === 0 || paths.length === 0) return [];
  const links = await readCommitLinks(git);
  const holders = (await Array.fromAsync(paths, (path) => storingAt(git, { links, path }))).flat();
  return [...Map.groupBy(ranges, ({ bases }) => bases.join()).values()].flatMap((some) => {
    const above = descendantsOf(holders, { ranges: some, links });
    return some.filter(({ tip }) => above.has(tip));
  });
}

/** The commits with a file or folder at a path, unless only the remote has that. */
async function storingAt(
  git: Git,
  { links, path }: { links: Map<string, string>; path: GitPath },
): Promise<string[]> {
  // A name with a line end cannot be asked for, so the folder around it is.
  const name = path.slice(0, path.search(/(^|\/)[^/]*[\r\n]|$/));
  const input = asLines(links.values().map((link) => `${link.split(" ")[0]}:${name}`));
  const types = await git.lines(["cat-file", "--batch-check=%(objecttype)", "--buffer"], { input });
  return [...links.keys()].filter((_, at) => types[at] === "blob" || types[at] === "tree");
}

/** Those of the commits that are in ranges with the same bases, and all that build on them there. */
function descendantsOf(
  commits: string[],
  { ranges, links }: { ranges: Range[]; links: Map<string, string> },
): Set<string> {
  const bases = new Set(ranges[0]!.bases);
  const children = new Map<string, string[]>();
  // A set's loop also comes to what is added meanwhile.
  const inRange = new Set(ranges.map(({ tip }) => tip));
  for (const commit of inRange) {
    for (const parent of links.get(commit)?.split(" ").slice(1) ?? []) {
      if (bases.has(parent)) continue;
      inRange.add(parent);
      children.getOrInsert(parent, []).push(commit);
    }
  }
  const found = new Set(commits.filter((commit) => inRange.has(commit)));
  for (const commit of found) children.get(commit)?.forEach((child) => found.add(child));
  return found;
}
