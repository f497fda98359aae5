import type { Target } from "../event.ts";
import { splitArguments } from "./arguments.ts";
import { resolvePath, UNKNOWN } from "./paths.ts";
import type { Destroyer } from "./run.ts";

/** Subcommands that can discard edits, commits, branches or stashes. */
const DISCARDS =
  /^(am|apply|checkout(-index)?|cherry-pick|filter-(branch|repo)|merge|mv|pull|read-tree|rebase|reset|restore|revert|rm|switch|update-ref)$/;

/** What a git command discards, in whichever worktree it runs. */
export const git: Destroyer = ({ args, directory: start }) => {
  const valued = "-C -c --git-dir --work-tree --namespace";
  const { values, operands: [command = "", ...rest] } = splitArguments(args, {
    valued,
    inOrder: true,
  });
  const directory = [...values("-C"), ...values("--work-tree")].reduce(resolvePath, start);
  const { has, flags, operands } = splitArguments(rest);
  if (command === "push") {
    const rewrites = flags.some(([name]) => /^(-[fd]|--(force.*|delete|mirror|prune))$/.test(name));
    const isDestructive = rewrites || operands.some((refspec) => /^[+:]/.test(refspec));
    return isDestructive && !has("-n", "--dry-run")
      ? [{ kind: "out-of-reach", what: "commits on a git remote" }]
      : [];
  }
  if (command === "worktree" && operands[0] === "remove") {
    return operands.slice(1).flatMap((path) => worktree(resolvePath(directory, path)));
  }
  if (command === "clean") return clean(rest, directory);
  const discards = DISCARDS.test(command) ||
    (command === "stash" && !/^(list|show)$/.test(operands[0] ?? "")) ||
    (command === "branch" && has("-d", "-D", "-f", "-M", "-C", "--delete", "--force")) ||
    (command === "submodule" && /^(deinit|update|foreach)$/.test(operands[0] ?? ""));
  return discards ? worktree(directory) : [];
};

function worktree(directory: string): Target[] {
  return directory === UNKNOWN ? [] : [{ kind: "worktree", directory }];
}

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
