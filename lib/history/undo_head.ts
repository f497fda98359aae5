// An undo takes back what a turn did to HEAD and the index.
import type { Git } from "../git/git.ts";
import { readRefs } from "../git/objects.ts";
import { listCommits } from "../git/range.ts";
import { worktreeOn } from "../git/worktrees.ts";
import type { Wishes } from "../restore/target.ts";
import { keyedByPath } from "../snapshot/path_state.ts";
import { partAt, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import type { HeadMove } from "../snapshot/step.ts";
import { canChangeGit } from "./plan_checkpoint.ts";
import type { Present } from "./present.ts";
import type { Edits } from "./undo_edits.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

interface Undoing {
  history: WorktreeHistory;
  present: Present;
  wishes: Wishes;
}

/** Takes back commits, a change of branch and staging, as far as nothing has built on them. Gives warnings. */
export async function wishForHead(
  runs: Edits["runs"],
  undoing: Undoing,
): Promise<string[]> {
  const { present, wishes } = undoing;
  const warnings: string[] = [];
  if (runs.length === 0) return warnings;
  for (const now of present.captured.snapshot.repositories.filter(({ git }) => git)) {
    const [before, after] = [
      partAt(runs.at(-1)!.before, now.prefix),
      partAt(runs[0]!.after, now.prefix),
    ];
    if (!before?.git || !after?.git) continue;
    const hasMoved = before.head !== after.head || before.branch !== after.branch;
    const move = hasMoved
      ? await moveBack({ before, after, now }, { ...undoing, isOneRun: runs.length === 1 })
      : undefined;
    if (typeof move === "string") warnings.push(`${move}, so HEAD stays and only files change`);
    else if (move) wishes.moves.set(now.prefix, move);
    if (
      (wishes.moves.get(now.prefix) ?? now).head !== before.head ||
      (!hasMoved && !canChangeGit(present))
    ) continue;
    const [was, left, is] = [before, after, now].map(({ changes }) => keyedByPath(changes));
    for (const path of new Set([...was!.keys(), ...left!.keys()])) {
      const [then, since, still] = [was, left, is].map((changes) =>
        JSON.stringify([changes!.get(path)?.staged, changes!.get(path)?.flag])
      );
      if (since === still && (then !== since || hasMoved)) {
        wishes.staged.set(now.prefix + path, {
          staged: was!.get(path)?.staged,
          flag: was!.get(path)?.flag,
        });
      }
    }
  }
  return warnings;
}

/** The move back to where HEAD was, or the reason why there is none. */
async function moveBack(
  { before, after, now }: Record<"before" | "after" | "now", RepositorySnapshot>,
  { history, present, isOneRun }: Undoing & { isOneRun: boolean },
): Promise<HeadMove | string> {
  if (now.head !== after.head || now.branch !== after.branch) return "other commits have followed";
  if (!isOneRun) return "somebody else worked here meanwhile";
  const repository = present.captured.repositories.get(now.prefix)!;
  const [reader, refs] = [history.reader(now), await readRefs(repository.git, [])];
  const { head, branch } = before;
  const tip = refs.get(`refs/heads/${branch}`) ?? null;
  if (Object.keys(now.operation).length > 0 || await worktreeOn(repository, branch)) {
    return "git is in the middle of something";
  }
  if (branch === null || tip === head) return { head, branch, branches: [] };
  if (tip && await wouldUnpush({ from: tip, to: head }, { reader, refs })) {
    return "its commits have been pushed";
  }
  if (
    tip && branch !== after.branch &&
    tip !== after.others?.branches.find(({ name }) => name === branch)?.tip
  ) return "other commits have followed";
  return { head, branch, branches: [{ name: branch, from: tip, to: head }] };
}

/** Whether moving a branch would take commits off it that a remote has. */
export async function wouldUnpush(
  { from, to }: { from: string; to: string | null },
  { reader, refs }: { reader: Git; refs: Map<string, string> },
): Promise<boolean> {
  const without = to ? [to] : [];
  const count = async (without: string[]) =>
    (await listCommits(reader, { tips: [from], without })).commits.length;
  return await count([...without, ...remoteTips(refs)]) < await count(without);
}

/** The commits of the remote branches among some refs. */
export function remoteTips(refs: Map<string, string>): string[] {
  return [...refs].filter(([ref]) => ref.startsWith("refs/remotes/")).map(([, oid]) => oid);
}
