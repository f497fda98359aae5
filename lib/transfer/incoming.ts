import { checkedOut } from "../snapshot/path_state.ts";
import type { HeadMove } from "../snapshot/step.ts";
import { clashes, isBranchName } from "../git/branch_name.ts";
import type { Git } from "../git/git.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import {
  asFile,
  describeObjects,
  EMPTY_TREE,
  type Entry,
  isAncestor,
  rawDiff,
  readRefs,
  sameEntry,
} from "../git/objects.ts";
import { hasCommits } from "../git/range.ts";
import type { Repository } from "../git/repository.ts";
import { worktreeOn } from "../git/worktrees.ts";
import { isLedger } from "../frameworks/specweave/ledger_merge.ts";
import type { Change } from "../snapshot/snapshot.ts";
import { Failure } from "../system/failure.ts";
import { IS_WINDOWS, tildePath } from "../system/home.ts";
import { shellQuote } from "../system/shell.ts";
import { listSome } from "../system/text.ts";
import type { Handoff } from "./handoff_commit.ts";

interface Place {
  repository: Repository;
  reader: Git;
}

/** A refusal to pick up. Nothing has been changed when it is thrown. */
export function refusal(
  { commit }: Handoff,
  { cause, hint }: { cause: string; hint: string },
): Failure {
  return new Failure(`Cannot pick up ${commit.slice(0, 7)}: ${cause}. Nothing was changed`, {
    hint,
  });
}

/** Where HEAD goes: to the handoff's branch, which is created or fast-forwarded if need be. */
export async function moveFor(
  handoff: Handoff,
  { repository, reader }: Place,
): Promise<HeadMove | "diverged"> {
  const { base, branch } = handoff;
  const refs = await readRefs(repository.git, []);
  const { head } = repository;
  if (
    head && repository.branch === null &&
    await hasCommits(reader, { tips: [head], without: [handoff.commit, ...refs.values()] })
  ) {
    throw refusal(handoff, {
      cause: "HEAD is detached, with commits that no branch has",
      hint: "Keep them with `git switch -c NAME`, then pick up again",
    });
  }
  if (branch === null) return base ? { head: base, branch, branches: [] } : "diverged";
  if (!await isBranchName(repository, branch)) {
    throw untrusted(handoff, "its branch name is not valid");
  }
  const elsewhere = await worktreeOn(repository, branch);
  if (elsewhere) {
    throw refusal(handoff, {
      cause: `${branch} is checked out in another worktree`,
      hint: `Run \`specweave pickup\` in ${tildePath(elsewhere)}`,
    });
  }
  const tip = refs.get(`refs/heads/${branch}`) ?? null;
  if (!tip && clashes(branch, refs.keys())) {
    throw refusal(handoff, {
      cause: `the name ${branch} clashes with a branch of yours`,
      hint: "Rename yours with `git branch -m`, then pick up again",
    });
  }
  if (!base) return head || tip ? "diverged" : { head: null, branch, branches: [] };
  if (tip && await isAncestor(reader, [base, tip])) return { head: tip, branch, branches: [] };
  if (tip && !await isAncestor(reader, [tip, base])) return "diverged";
  return { head: base, branch, branches: [{ name: branch, from: tip, to: base }] };
}

/** The refusal for a branch that cannot be fast-forwarded. */
export function divergence(handoff: Handoff, cause = "has diverged from the handoff"): Failure {
  const name = handoff.branch ?? "HEAD";
  return refusal(handoff, {
    cause: `your ${name} ${cause}`,
    hint: `Set yours aside with \`git branch -m ${shellQuote(name)} ${
      shellQuote(`${name}-local`)
    }\`, pick up again, then merge`,
  });
}

/** The handoff's edits as changes to `head`, which is its base or a later commit. */
export async function changesOf(
  handoff: Handoff,
  { head, repository: { format }, reader }: Place & { head: string | null },
): Promise<Change[]> {
  const { commit, staged, intentToAdd } = handoff;
  const base = handoff.base ?? EMPTY_TREE[format];
  const differences = (to: string) => rawDiff(reader, ["diff-tree", "-r", base, to]);
  const edits = new Map((await differences(commit)).map((edit) => [edit.path, edit]));
  const committed = handoff.base ? await differences(head!) : [];
  const paths = new Set([...edits.keys(), ...staged.keys()]);
  const unsafe = paths.values().find((path) => !isSafePath(path));
  if (unsafe !== undefined) throw untrusted(handoff, `it holds the path "${displayPath(unsafe)}"`);
  const blobs = new Set([...staged.values()].flat().flatMap((entry) => asFile(entry)?.oid ?? []));
  const found = await describeObjects(reader, blobs);
  if (blobs.values().some((oid) => found.get(oid)?.type !== "blob")) {
    throw untrusted(handoff, "its staged content is missing");
  }

  const onlyStaged = await entriesIn(base, { paths: paths.difference(edits), reader });
  const later = new Map(committed.map(({ path, to }) => [path, to]));
  const marked = new Set(intentToAdd);
  const conflicts: GitPath[] = [];
  const changes = [...paths].flatMap((path): Change[] => {
    const { from, to } = edits.get(path) ??
      { from: onlyStaged.get(path), to: onlyStaged.get(path) };
    const isOvertaken = later.has(path) && !isLedger(path);
    if (isOvertaken && !sameEntry(later.get(path), to)) conflicts.push(path);
    if (isOvertaken) return [];
    const disk = checkedOut(to) ?? "absent";
    const flag = marked.has(path) ? "intent-to-add" : undefined;
    return [{
      path,
      base: later.has(path) ? later.get(path) : from,
      staged: staged.get(path),
      disk,
      flag,
    }];
  });
  if (conflicts.length > 0) {
    throw divergence(
      handoff,
      `has later commits that also change ${listSome(conflicts.map(displayPath))}`,
    );
  }
  return changes;
}

/** Git would refuse these too, but only once other files had been written. */
function isSafePath(path: GitPath): boolean {
  const isOdd = (name: string) => /^(\.{0,2}|(\.git|git~1)[. ]*(:.*)?)$/i.test(name);
  return !/[\0\u0100-\uffff]/.test(path) && !path.split(/[/\\]/).some(isOdd) &&
    !(IS_WINDOWS && /[\\:]/.test(path));
}

function untrusted(handoff: Handoff, cause: string): Failure {
  return refusal(handoff, { cause, hint: "Ask the sender to hand off again" });
}

async function entriesIn(
  tree: string,
  { paths, reader }: { paths: Set<GitPath>; reader: Git },
): Promise<Map<GitPath, Entry>> {
  const records = paths.size > 0 ? await reader.records(["ls-tree", "-r", "-z", tree]) : [];
  return new Map(records.flatMap((record) => {
    const [, mode, oid, path] = /^(\d+) \w+ (\w+)\t(.*)/s.exec(record)!;
    return paths.has(path!) ? [[path!, { mode: mode!, oid: oid! }]] : [];
  }));
}
