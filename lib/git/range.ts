import { concat } from "../system/bytes.ts";
import type { Git } from "./git.ts";
import { asLines } from "./git_path.ts";

/** All that `tips` reach and `without` do not. */
export interface Range {
  tips: Iterable<string>;
  without: readonly string[];
}

/** Git's own threshold for keeping a received pack whole. */
const UNPACK_LIMIT = 100;
/** Git holds about 2 KB for each commit that it packs or checks. */
const COMMITS_AT_ONCE = 20_000;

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

/** A range as several, oldest first, each small enough for git to handle in bounded memory. */
export async function slices(git: Git, whole: Range): Promise<Range[]> {
  const tips = [...whole.tips];
  const input = range({ tips, without: whole.without });
  const cuts: string[] = [];
  let seen = 0;
  for await (const batch of git.batches(["rev-list", "--stdin"], { input, separator: "\n" })) {
    for (const commit of batch.slice(0, -1).split("\n")) {
      if (++seen % COMMITS_AT_ONCE === 0) cuts.unshift(commit);
    }
  }
  return [...cuts.map((cut) => [cut]), tips]
    .map((tips, at) => ({ tips, without: [...whole.without, ...cuts.slice(0, at)] }));
}

/** The arguments that pack the range on stdin, reusing deltas and looking for no more. */
export const PACK_RANGE = [
  "pack-objects",
  "--revs",
  "--quiet",
  "--window=0",
  "--missing=allow-any",
];

/** Copies the objects in a range from one repository to another. */
export async function copyObjects(
  objects: Range,
  { from, to, recompress }: { from: Git; to: Git; recompress?: boolean },
): Promise<void> {
  const flags = recompress ? ["--no-reuse-object", "--compression=1"] : [];
  for (const slice of await slices(from, objects)) {
    const pack = from.stream([...PACK_RANGE, ...flags, "--stdout"], { input: range(slice) });
    const first = await pack.next();
    if (first.done) continue;
    const header = new DataView(concat([first.value.subarray(0, 12)]).buffer);
    const isSmall = header.byteLength === 12 && header.getUint32(8) < UNPACK_LIMIT;
    await to.run(isSmall ? ["unpack-objects", "-q"] : ["index-pack", "--stdin"], {
      input: (async function* () {
        yield first.value;
        yield* pack;
      })(),
    });
  }
}
