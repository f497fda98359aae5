import { displayPath, type GitPath } from "../git/git_path.ts";
import { displaySkips, type Skip } from "../snapshot/snapshot.ts";
import { preparePatch } from "../store/patch.ts";
import { isEmpty } from "./apply.ts";
import type { FileEdit, Plan, RepositoryPlan } from "./plan_types.ts";

/** What a restore does to one repository's HEAD, branches and stashes. */
export interface HeadPreview {
  /** `.` for the top repository. */
  repository: string;
  /** `stays` means that HEAD is not the saved commit and does not become it. */
  outcome: "same" | "moves" | "stays";
  /** What becomes of its `.git` as a whole. */
  git: "stays" | "created" | "removed";
  /** What becomes of a merge, rebase or the like that is under way now, or was then. */
  operation: "same" | "restored" | "ended";
  /** The commit that HEAD ends on. */
  head: string | null;
  /** The branch that it ends on. */
  branch: string | null;
  /** Branches made besides HEAD's, for saved commits that would be on no other. */
  spareBranches: string[];
  /** Branches besides HEAD's that are set to another commit. */
  movedBranches: { name: string; to: string }[];
  /** Branches that are deleted. */
  deletedBranches: string[];
  /** The messages of the stashes that come back. */
  stashes: string[];
  /** The messages of those that are dropped. */
  droppedStashes: string[];
}

/** What a restore, recover, undo or pickup changes. A path is relative unless it lies outside. */
export interface Preview {
  /** Whether that is nothing at all. */
  isEmpty: boolean;
  /** Files that are written. */
  write: string[];
  /** Files that are deleted. */
  delete: string[];
  /** Paths whose staged state changes. */
  index: string[];
  /** One for each repository. */
  heads: HeadPreview[];
  /** Saved work that cannot be put back. */
  blocked: Skip[];
  /** Files that stay although the checkpoint lacks them. */
  spared: Skip[];
  /** The lines that each text file gains and loses, where they were counted. */
  lines?: Record<string, { added: number; removed: number }>;
}

/** A plan as plain data. */
export function previewOf(plan: Plan): Preview {
  const { steps, privateSteps, appends, repositories, blocked, spared } = plan;
  const names = (paths: GitPath[]) => paths.sort().map(displayPath);
  const edits = new Map<GitPath, FileEdit>([...steps, ...privateSteps]);
  const { write = [], remove = [] } = Object.groupBy(
    edits.keys(),
    (path) => edits.get(path)!.to ? "write" : "remove",
  );
  return {
    isEmpty: isEmpty(plan),
    write: names([...write, ...appends.keys()]),
    delete: names(remove),
    index: names(
      repositories.flatMap(({ prefix, index }) => [...index.keys()].map((path) => prefix + path)),
    ),
    heads: repositories.filter(({ saved, canUseGit, action }) =>
      (saved.git && canUseGit) || action === "remove"
    ).map(headPreview),
    blocked: displaySkips(blocked),
    spared: displaySkips(spared),
  };
}

/** The same with line counts. */
export async function countedPreviewOf(plan: Plan): Promise<Preview> {
  const scratch = plan.captured.job.transaction;
  const groups = [...Map.groupBy(plan.steps.values(), ({ pair }) => pair)]
    .map(([{ saved: { format }, objectFolders }, edits]) => ({
      edits: edits as FileEdit[],
      format,
      objectFolders,
    }));
  groups.push({ edits: [...plan.privateSteps.values()], format: "sha1", objectFolders: [] });
  const lines: Preview["lines"] = Object.create(null);
  for (const { edits, ...source } of groups.filter(({ edits }) => edits.length > 0)) {
    // Numbered, since a tree cannot hold an absolute path.
    const patch = await preparePatch(edits.map((edit, at) => ({ ...edit, path: String(at) })), {
      ...source,
      scratch,
    });
    for (const [at, counts] of await patch.countLines()) {
      lines![displayPath(edits[Number(at)]!.path)] = counts;
    }
  }
  return { ...previewOf(plan), lines };
}

function headPreview(plan: RepositoryPlan): HeadPreview {
  const { prefix, move, saved, current, action } = plan;
  const isThere = move.head === current.head && move.branch === current.branch;
  const outcome = move.head !== saved.head ? "stays" : isThere ? "same" : "moves";
  const others = move.branches.filter(({ name }) => name !== move.branch);
  const stashes = (action: "add" | "drop") =>
    move.stashes?.filter((stash) => stash.action === action).map(({ message }) => message) ?? [];
  return {
    repository: displayPath(prefix) || ".",
    outcome: action === "remove" ? "same" : outcome,
    git: action === "remove" ? "removed" : action === "create" ? "created" : "stays",
    operation: operationOutcome(plan),
    head: move.head,
    branch: move.branch,
    spareBranches: others.filter(({ from, to }) => to && !from).map(({ name }) => name),
    movedBranches: others.flatMap(({ name, from, to }) => from && to ? { name, to } : []),
    deletedBranches: move.branches.filter(({ to }) => !to).map(({ name }) => name),
    stashes: stashes("add"),
    droppedStashes: stashes("drop"),
  };
}

function operationOutcome(
  { saved, current, exact, action }: RepositoryPlan,
): HeadPreview["operation"] {
  const isWritten = exact && (action === "update" || action === "create");
  const [then, now] = [saved, current].map(({ operation }) => JSON.stringify(operation));
  if (!isWritten || then === now) return "same";
  return then === "{}" ? "ended" : "restored";
}
