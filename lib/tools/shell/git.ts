import { isInside } from "../../system/home.ts";
import { REMOTE_COMMITS, type Target } from "../event.ts";
import { splitArguments } from "./arguments.ts";
import { worktreesNamed } from "./git_worktrees.ts";
import { resolvePath, UNKNOWN, worktreeAround } from "./paths.ts";
import type { Destroyer } from "./run.ts";

/** Subcommands that can discard edits, commits, branches or stashes. */
const DISCARDS =
  /^(am|apply|checkout(-index)?|cherry-pick|filter-(branch|repo)|merge|mv|pull|read-tree|rebase|reset|restore|revert|rm|switch|update-ref)$/;

/** What a git command discards, in whichever worktree it runs. */
export const git: Destroyer = ({ args, directory: start, variable }) => {
  const valued = "-C -c --git-dir --work-tree --namespace";
  const { values, operands: [command = "", ...rest] } = splitArguments(args, {
    valued,
    inOrder: true,
  });
  const directory = values("-C").reduce(resolvePath, start);
  const given = (flag: string, name: string) => {
    const path = values(flag).at(-1) ?? variable(name);
    return path ? resolvePath(directory, path) : directory;
  };
  const [gitDir, tree] = [given("--git-dir", "GIT_DIR"), given("--work-tree", "GIT_WORK_TREE")];
  const { has, flags, operands } = splitArguments(rest);
  if (command === "push") {
    const rewrites = flags.some(([name]) => /^(-[fd]|--(force.*|delete|mirror|prune))$/.test(name));
    const isDestructive = rewrites || operands.some((refspec) => /^[+:]/.test(refspec));
    return isDestructive && !has("-n", "--dry-run")
      ? [{ kind: "out-of-reach", what: REMOTE_COMMITS }]
      : [];
  }
  if (command === "worktree" && operands[0] === "remove") {
    return operands.slice(1).flatMap((name) => [
      resolvePath(directory, name),
      ...worktreesNamed(name, gitDir),
    ]).flatMap(worktreeAround);
  }
  // The folder counts even so, since a variable may not have been exported, or may be unset by now.
  const folders = isInside(directory, tree) ? [directory] : [tree, directory];
  if (command === "clean") return folders.flatMap((folder) => clean(rest, folder));
  const discards = DISCARDS.test(command) ||
    (command === "stash" && !/^(list|show)$/.test(operands[0] ?? "")) ||
    (command === "branch" && has("-d", "-D", "-f", "-M", "-C", "--delete", "--force")) ||
    (command === "submodule" && /^(deinit|update|foreach)$/.test(operands[0] ?? ""));
  return discards ? [...new Set([tree, gitDir, directory])].flatMap(worktreeAround) : [];
};

/** The arguments are built anew, so that none can undo `--dry-run`, silence it or make it ask. */
function clean(given: string[], directory: string): Target[] {
  const { flags, has, values, operands } = splitArguments(given, { valued: "-e --exclude" });
  if (directory === UNKNOWN || (has("-n", "--dry-run") && !has("--no-dry-run"))) return [];
  const isKnown = (text: string) => !text.includes(UNKNOWN);
  const args = [
    ...flags.map(([name]) => name === "--force" ? "-f" : name).filter((f) => /^-[dfxX]$/.test(f)),
    ...values("-e", "--exclude").filter(isKnown).map((pattern) => `--exclude=${pattern}`),
    ...operands.length > 0 && operands.every(isKnown) ? ["--", ...operands] : [],
  ];
  return [{ kind: "git-clean", directory, args }];
}
