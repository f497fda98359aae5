import { hasOnlyFlags } from "./arguments.ts";

const HISTORY = "-bCMpswzG:L:n:S:U: --abbrev-commit --all --author --cached --check --color " +
  "--count --date --decorate --diff-filter --exit-code --first-parent --follow --format --graph " +
  "--grep --left-right --max-count --merges --name-only --name-status --no-color --no-ext-diff " +
  "--no-index --no-merges --no-patch --numstat --oneline --patch --pretty --quiet --reverse " +
  "--shortstat --since --staged --stat --summary --unified --until --word-diff";

/** Subcommands that only read, with their known flags. */
const READERS: Record<string, string> = {
  blame: "-eswL: --date --porcelain",
  "cat-file": "-epst",
  "check-ignore": "-qv",
  describe: "- --abbrev --always --tags",
  diff: HISTORY,
  grep: "-cEFhiIlLnPvwA:B:C:e: --cached --line-number --name-only --untracked",
  log: HISTORY,
  "ls-files": "-cdimostuz --cached --exclude-standard --ignored --modified --others --stage",
  "ls-tree": "-dlrtz --name-only",
  "merge-base": "- --is-ancestor",
  "rev-list": HISTORY,
  "rev-parse": "-q --abbrev-ref --git-dir --is-inside-work-tree --short --show-toplevel --verify",
  show: HISTORY,
  "show-ref": "- --heads --tags",
  status: "-bsvzu: --branch --ignored --porcelain --short --untracked-files",
};

/** Subcommands that write in general, in the whole forms that only list. */
const LISTINGS =
  /^(branch( (-[arv]+|--all|--list|--show-current))*|remote( -v)?|stash list|tag( -l| --list)?|worktree list( --porcelain)?)$/;

/** Whether git, given these arguments, only reads. `-c` can name a program to run, so it may not. */
export function isGitReader(args: string[]): boolean {
  const [command = "", ...rest] = args;
  if (command === "--no-pager") return isGitReader(rest);
  if (command === "-C") return !/[*?[]/.test(rest[0] ?? "") && isGitReader(rest.slice(1));
  if (Object.hasOwn(READERS, command)) return hasOnlyFlags(rest, READERS[command]!);
  return !args.some((arg) => arg.includes(" ")) && LISTINGS.test(args.join(" "));
}
