import type { Git } from "./git.ts";
import { asLines } from "./git_path.ts";

/** All that `tips` reach and `without` do not. */
export interface Range {
  tips: Iterable<string>;
  without: string[];
}

/** Git's own threshold for keeping a received pack whole. */
const UNPACK_LIMIT = 100;

/** A range as input for `--stdin` or `--revs`, which has no limit on its length. */
export function range({ tips, without }: Range): string {
  return asLines([...tips, ...without.map((commit) => `^${commit}`)]);
}

/** Whether there is any commit in a range. */
export async function hasCommits(git: Git, commits: Range): Promise<boolean> {
  return await git.text(["rev-list", "-1", "--stdin"], { input: range(commits) }) !== "";
}

/** The commits in a range, and those just outside it that they build on. */
export async function listCommits(
  git: Git,
  commits: Range,
): Promise<{ commits: string[]; boundary: string[] }> {
  const lines = await git.lines(["rev-list", "--boundary", "--stdin"], { input: range(commits) });
  return {
    commits: lines.filter((line) => !line.startsWith("-")),
    boundary: lines.filter((line) => line.startsWith("-")).map((line) => line.slice(1)),
  };
}

/** The objects in a range, each with a path at which it stands. Those not in this clone are left out. */
export async function listObjects(git: Git, objects: Range): Promise<Map<string, string>> {
  const args = ["rev-list", "--objects", "--missing=allow-any", "--stdin"];
  const lines = await git.lines(args, { input: range(objects) });
  return new Map(lines.map((line) => {
    const [oid, ...path] = line.split(" ");
    return [oid!, path.join(" ")];
  }));
}

/** Copies the objects in a range from one repository to another. */
export async function copyObjects(
  objects: Range,
  { from, to }: { from: Git; to: Git },
): Promise<void> {
  const args = [
    "pack-objects",
    "--revs",
    "--stdout",
    "--quiet",
    "--window=0",
    "--missing=allow-any",
  ];
  const pack = from.stream(args, { input: range(objects) });
  const first = await pack.next();
  if (first.done) return;
  const isSmall = first.value.length >= 12 && first.value.readUInt32BE(8) < UNPACK_LIMIT;
  await to.run(isSmall ? ["unpack-objects", "-q"] : ["index-pack", "--stdin"], {
    input: (async function* () {
      yield first.value;
      yield* pack;
    })(),
  });
}
