import { hasOnlyFlags } from "./arguments.ts";
import { isGitReader } from "./git_readers.ts";

/** Programs that have no way to write, with their known flags (see {@linkcode hasOnlyFlags}). */
const ALWAYS_READ: Record<string, string> = {
  "[": "-defhLnrswxz",
  basename: "-as:",
  cat: "-AbeEnstTuv --number",
  cd: "-LP",
  cmp: "-bls --silent",
  column: "-ts:",
  comm: "-",
  cut: "-b:c:d:f:s --delimiter --fields",
  df: "-hikPT",
  diff: "-abBcNqrsuwyU:x: --brief --color --exclude --recursive --unified",
  dirname: "-",
  du: "-achkmsxd: --max-depth --exclude",
  echo: "-neE",
  false: "-",
  grep: "-abcEFGhHiIlLnoPqrRsvwxzZA:B:C:e:f:m: --color --count --exclude --exclude-dir " +
    "--files-with-matches --ignore-case --include --line-number --recursive",
  head: "-qvc:n: --bytes --lines",
  jq: "-cejMnrRsS --arg --argjson --compact-output --raw-output --slurp",
  ls: "-aAcCdFGhiLlnpRrSstuU --all --color --group-directories-first",
  md5sum: "-",
  nl: "-b:n:s:v:w:",
  od: "-bcxA:N:t:",
  pwd: "-LP",
  readlink: "-efmn",
  realpath: "-ems --relative-to",
  sha256sum: "-",
  shasum: "-a:",
  stat: "-Lc:f: --format",
  tac: "-",
  tail: "-qvc:n: --bytes --lines",
  test: "-defhLnrswxz",
  tr: "-cds",
  true: "-",
  uname: "-amnrsv",
  wc: "-clLmw --bytes --lines --words",
  which: "-a",
  whoami: "-",
};

const RG_FLAGS = "-acFHiIlLnNoPqsSuUvwxA:B:C:e:g:m:M:t:T: --after-context --before-context " +
  "--color --column --context --count --files --files-with-matches --fixed-strings --glob " +
  "--heading --hidden --iglob --ignore-case --json --line-number --max-columns --max-count " +
  "--max-depth --multiline --no-heading --no-ignore --no-messages --only-matching --pcre2 " +
  "--smart-case --sort --type --word-regexp";
const FIND_FLAGS =
  /^-(\d+\w?|[LPao]|and|or|not|i?name|i?path|i?regex|type|m(ax|in)depth|[acm](time|min)|newer|size|empty|perm|prune|print[0f]?|ls|quit)$/;
const POWERSHELL_READERS =
  /^(Get-(ChildItem|Content|Item|Location)|Select-(Object|String)|Test-Path)$/i;
const POWERSHELL_FLAGS =
  /^-((Literal)?Path|Recurse|Force|Name|File|Directory|Filter|Raw|Encoding|TotalCount|Tail|First|Last|Skip|Pattern)$/i;

const SED_TEXT = String.raw`(?:[^/\\[\n]|\\.|\[\^?[^\]^/\\[\n]+\])*`;
const SED_ADDRESS = String.raw`(?:\+?\d+|\$|/${SED_TEXT}/)`;
const SED_ACTION = `(?:[pdq=]|s/${SED_TEXT}/${SED_TEXT}/[gpI\\d]*)`;
const SED_COMMAND = `(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)?${SED_ACTION}`;

/** Programs that write when given certain arguments, with the test that they were not. */
const MAY_READ: Record<string, (args: string[]) => boolean> = {
  find: (args) => args.every((arg) => !arg.startsWith("-") || FIND_FLAGS.test(arg)),
  git: isGitReader,
  printf: ([format]) => format !== undefined && !/^-\w/.test(format),
  rg: (args) => hasOnlyFlags(args, RG_FLAGS),
  sed: isSedReader,
  sort: (args) => hasOnlyFlags(args, "-bdfghnrsuVzk:t: --numeric-sort --reverse --unique"),
  tree: (args) => hasOnlyFlags(args, "-adfFiILP --dirsfirst --gitignore --noreport"),
  // A second file would be its output.
  uniq: (args) => args.every((arg) => /^-[cdiu]+$/.test(arg)),
};

/** Whether a program is known to write nothing when given the right arguments. */
export function mayBeReader(name: string): boolean {
  return Object.hasOwn(ALWAYS_READ, name) || Object.hasOwn(MAY_READ, name) ||
    POWERSHELL_READERS.test(name);
}

/** Whether a program, given these arguments, is known to write nothing. */
export function isReader(
  name: string,
  { args, hasHiddenFlags }: { args: string[]; hasHiddenFlags: boolean },
): boolean {
  if (Object.hasOwn(ALWAYS_READ, name)) return hasOnlyFlags(args, ALWAYS_READ[name]!);
  if (Object.hasOwn(MAY_READ, name)) return !hasHiddenFlags && MAY_READ[name]!(args);
  return POWERSHELL_READERS.test(name) &&
    args.every((arg) => /^[-{]/.test(arg) ? POWERSHELL_FLAGS.test(arg) : !arg.includes("{"));
}

/** A script can write and run programs, so only printing and plain substitution pass. */
function isSedReader(args: string[]): boolean {
  if (args.some((arg) => arg.startsWith("-") && !/^-[nErsuz]*e?$/.test(arg))) return false;
  const given = args.filter((_, at) => /^-\w*e$/.test(args[at - 1] ?? ""));
  // Not every sed reads flags that follow the first operand, so that one is checked in any case.
  const first = args.find((arg) => !arg.startsWith("-")) ?? "";
  const script = new RegExp(`^${SED_COMMAND}(?:; ?${SED_COMMAND})*;?$`);
  return [first, ...given].every((text) => script.test(text));
}
