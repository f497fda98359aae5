// The refusals for a checkout that is not at rest, each with commands that work in that very state.
import { displayPath } from "../git/git_path.ts";
import { type Operation, operationName } from "../git/operation.ts";
import type { Repository } from "../git/repository.ts";
import type { Change } from "../snapshot/snapshot.ts";
import type { Failure } from "../system/failure.ts";
import { shellQuote } from "../system/shell.ts";
import { listSome } from "../system/text.ts";
import { type Incoming, refusal } from "./refusal.ts";

interface Options {
  /** The edits that are in the way. */
  dirty: Change[];
  /** All edits, since a stash takes all. */
  edits: Change[];
  /** The handoff touches none of `dirty`. */
  canKeep: boolean;
  repository: Repository;
  /** Where the user is. */
  directory: string;
}

const MOST_NAMED = 20;

/** Refuses to pick up during a merge, a rebase or the like. */
export function refuseOperation(handoff: Incoming, operation: Operation): void {
  const doing = operationName(operation);
  if (!doing) return;
  throw refusal(handoff, {
    cause: `a ${doing} is in progress`,
    hint: `Finish it or run \`git ${doing} --abort\`, then run \`${handoff.command}\``,
  });
}

/** The refusal for uncommitted changes. */
export function dirtyRefusal(handoff: Incoming, options: Options): Failure {
  const { dirty, canKeep } = options;
  const names = listSome(dirty.map(({ path }) => displayPath(path)));
  const aside = `them aside with \`${
    setAside(handoff, options)
  }\`, then run \`${handoff.command}\``;
  return refusal(handoff, {
    cause: `this checkout has uncommitted changes (${names})`,
    hint: canKeep
      ? `Keep them with \`${handoff.command} --keep\`; or set ${aside}`
      : `Set ${aside}`,
  });
}

function setAside({ commit }: Incoming, { dirty, edits, repository, directory }: Options): string {
  const git = directory === repository.root ? "git" : `git -C ${shellQuote(repository.root)}`;
  const run = (commands: (string | false)[]) =>
    commands.filter(Boolean).map((command) => `${git} ${command}`).join(" && ");
  // There is no stash before the first commit.
  if (!repository.head) {
    const branch = `before-${commit.slice(0, 7)}`;
    return run([`checkout -b ${branch}`, "add --all", "commit -m 'Set aside for a pickup'"]);
  }
  const on = (command: string, changes: Change[]) =>
    changes.length > 0 &&
    `${command} -- ${changes.map(({ path }) => shellQuote(displayPath(path))).join(" ")}`;
  // A stash passes over files with these marks, and fails on conflicts and on `git add -N`.
  const unmark = ["assume-unchanged", "skip-worktree"].map((mark) =>
    on(`update-index --no-${mark}`, dirty.filter(({ flag }) => flag === mark))
  );
  const pending = edits.filter(({ flag, staged }) =>
    flag === "intent-to-add" || staged?.[0]?.stage
  );
  const add = pending.length > MOST_NAMED ? "add --update" : on("add", pending);
  return run([...unmark, add, "stash --include-untracked"]);
}
