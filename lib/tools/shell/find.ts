import { globTest } from "./glob.ts";
import { entriesOf, infoOf, lastName, removed, resolvePath, UNKNOWN } from "./paths.ts";
import type { Destroyer } from "./run.ts";

type Kind = Pick<Deno.DirEntry, "isFile" | "isDirectory" | "isSymlink">;
type Test = (path: string, kind: Kind) => boolean;

/** Past this, walking costs more than it spares, and the whole folder is named. */
const MAX_ENTRIES = 50_000;
const ACTION = /^-(delete|exec(dir)?|ok|print0?)$/;
/** Tests that we do not work out. Taking them as true names too much, never too little. */
const NARROWING = /^-([acm](time|min)|newer|size|perm|user|group|links|i?regex)$/;
const KINDS: Record<string, keyof Kind> = { f: "isFile", d: "isDirectory", l: "isSymlink" };

/** `find` with `-delete`, or with an `-exec` that destroys. */
export const find: Destroyer = ({ args, directory, command }) => {
  const targetsFor = (paths: string[]) =>
    args.flatMap((arg, at) => {
      if (arg === "-delete") return removed(directory, paths);
      if (!/^-(exec(dir)?|ok)$/.test(arg)) return [];
      const end = args.findIndex((word, index) => index > at && /^[;+]$/.test(word));
      const argv = args.slice(at + 1, end < 0 ? undefined : end);
      return paths.flatMap((path) => command(argv.map((word) => word.split("{}").join(path))));
    });
  // A trial with one name spares the walk where nothing would be destroyed.
  return targetsFor(["trial"]).length > 0 ? targetsFor(matchesOfFind(args, directory)) : [];
};

/** The paths that `find` will act on; its starting points where the tests are not simple. */
export function matchesOfFind(args: string[], directory: string): string[] {
  const words = args.filter((arg) => arg !== "-P");
  const follows = /^-[HL]$/.test(words[0] ?? "") && words.shift();
  const first = words.findIndex((word) => /^[-(!]/.test(word));
  const given = words.splice(0, first < 0 ? words.length : first);
  const roots = given.length > 0 ? given : ["."];
  const isVague = args.some((arg) => arg.includes(UNKNOWN));
  const query = follows ? undefined : readQuery(words);
  if (!query) return roots;
  const matches = isVague ? roots.map((root) => `${root}/${UNKNOWN}`) : [];
  let seen = 0;
  const walk = (path: string, kind: Kind, depth: number) => {
    if (++seen > MAX_ENTRIES) return;
    const isMatch = query.alternatives.some((tests) => tests.every((test) => test(path, kind)));
    if (isMatch && depth >= query.minDepth) matches.push(path);
    if (!kind.isDirectory || depth >= query.maxDepth) return;
    for (const entry of entriesOf(resolvePath(directory, path))) {
      walk(`${path.replace(/\/$/, "")}/${entry.name}`, entry, depth + 1);
    }
  };
  for (const root of roots) {
    const info = infoOf(resolvePath(directory, root) + (root.endsWith("/") ? "/" : ""));
    if (info) walk(root, info, 0);
  }
  return seen > MAX_ENTRIES ? roots : matches;
}

/** Reads tests joined by "and" and `-o`. Brackets are passed over, which can only widen the match. */
function readQuery(words: string[]) {
  const query = { alternatives: [[]] as Test[][], minDepth: 0, maxDepth: Infinity };
  let hasActed = false;
  while (words.length > 0) {
    const isNegated = /^(!|-not)$/.test(words[0]!) && Boolean(words.shift());
    const word = words.shift() ?? "";
    const test = readTest(word, words);
    if (test) {
      // An action has already had what a later test would turn away.
      if (!hasActed) query.alternatives.at(-1)!.push((...entry) => test(...entry) !== isNegated);
    } else if (NARROWING.test(word)) words.shift();
    else if (isNegated) return;
    else if (word === "-maxdepth") query.maxDepth = Number(words.shift());
    else if (word === "-mindepth") query.minDepth = Number(words.shift()) || 0;
    else if (word === "-o" || word === "-or") {
      query.alternatives.push([]);
      hasActed = false;
    } else if (word === "-prune" && words[0] === "-o" && !hasActed) query.alternatives.pop();
    else if (ACTION.test(word)) {
      hasActed = true;
      if (/exec|ok/.test(word)) words.splice(0, words.findIndex((end) => /^[;+]$/.test(end)) + 1);
    } else if (!/^([()]|-a|-and|-depth|-prune|-xdev)$/.test(word)) return;
  }
  return query;
}

function readTest(word: string, rest: string[]): Test | undefined {
  // No work is lost with an empty file or folder.
  if (word === "-empty") return () => false;
  const kind = word === "-type" && KINDS[rest[0] ?? ""];
  if (kind) {
    rest.shift();
    return (_, entry) => entry[kind];
  }
  if (!/^-i?(name|path)$/.test(word)) return;
  const pattern = globTest(rest.shift() ?? "", { ignoreCase: word.startsWith("-i") });
  return (path) => pattern.test(word.endsWith("name") ? lastName(path) : path);
}
