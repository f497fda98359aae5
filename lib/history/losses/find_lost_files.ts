import type { Git } from "../../git/git.ts";
import type { GitPath } from "../../git/git_path.ts";
import { sameEntry } from "../../git/objects.ts";
import type { LostFile } from "../../snapshot/loss.ts";
import { checkedOut, type Sides } from "../../snapshot/path_state.ts";
import {
  allChanges,
  fileOf,
  isFileChanged,
  type RepositorySnapshot,
} from "../../snapshot/snapshot.ts";
import type { Cause } from "../../snapshot/step.ts";
import { noteSpentWork } from "../../system/garbage.ts";
import { type Comparison, ownFiles, type PartComparison } from "../compare.ts";
import type { WorktreeHistory } from "../worktree_history.ts";
import { type Author, authorOf, type Circumstances, judgeFile, keepsAuthor } from "./judge_file.ts";
import { blobsInHead, keptCommits } from "./kept_commits.ts";
import { withoutMoved } from "./moved_lines.ts";
import { type Texts, versionsIn, withTexts } from "./read_texts.ts";
import { isSameText, surviving } from "./words.ts";

/** What a search for losses needs besides the two snapshots. */
export interface Search {
  history: WorktreeHistory;
  cause: Cause;
  authorAt(path: GitPath): Author;
  /** Is told of each changed file that is still its earlier author's work. */
  onSameAuthor?(path: GitPath): void;
}

/** Files whose content is gone; the `trivial` ones are no loss by themselves. */
export interface LostFiles {
  lost: LostFile[];
  trivial: LostFile[];
}

type Suspect = Omit<LostFile, "lines"> & Pick<Circumstances, "stagedOnly">;

const DISCARDS = /\bgit\b.*\b(checkout|restore|reset)\b/s;

/** The files whose uncommitted content is in no file, index, stash or commit any more. */
export async function findLostFiles(comparison: Comparison, search: Search): Promise<LostFiles> {
  const found: LostFiles = { lost: [], trivial: [] };
  const held = heldBlobs(comparison);
  const isGone = ({ path, lost, base, stagedOnly }: Suspect) => {
    if (lost.oid === base?.oid || !held.has(lost.oid)) return true;
    // An edit that leaves a backup, or a staged copy, is not read at all.
    if (!stagedOnly && authorOf(search.cause) === "built") search.onSameAuthor?.(path);
    return false;
  };
  // A copy of a committed file is no loss by itself, but comes back with what lay around it.
  const add = async ({ lost, trivial }: LostFiles, part: RepositorySnapshot) => {
    const fresh = lost.flatMap(({ base, lost }) => base ? [] : lost.oid);
    const copies = await blobsInHead(fresh, { part, history: search.history });
    for (const file of trivial) found.trivial.push(file);
    for (const file of lost) {
      found[!file.base && copies.has(file.lost.oid) ? "trivial" : "lost"].push(file);
    }
  };
  for (const part of comparison.parts) {
    const reader = search.history.reader(part.before);
    const suspects = suspectsIn(part, search).filter(isGone);
    const { lost, trivial } = await judgeAll(suspects, { ...search, reader });
    const unmoved = await withoutMoved(lost, { reader, others: part.files });
    noteSpentWork(lost.length, "inHaste");
    const uncommitted = await withoutCommitted(unmoved, { ...search, reader, part });
    noteSpentWork(lost.length, "inHaste");
    await add({ lost: uncommitted, trivial }, part.after);
  }
  const suspects = comparison.private.flatMap(({ path, from, to }): Suspect[] =>
    from
      ? [{
        kind: "file",
        path,
        how: to ? "overwritten" : "deleted",
        isPrivate: true,
        lost: from,
        left: to,
      }]
      : []
  );
  const reader = search.history.transaction.reader("sha1");
  await add(
    await judgeAll(suspects.filter(isGone), { ...search, reader }),
    comparison.after.repositories[0],
  );
  return found;
}

/** Whether a later version has at least that `share` of what a lost one had added. */
export function hasWorkOf(
  file: Pick<LostFile, "lost" | "base">,
  { later, texts, share }: { later: { oid: string } | undefined; texts: Texts; share: number },
): boolean {
  if (later?.oid === file.lost.oid) return true;
  const [written, now] = [texts(file.lost).content, texts(later).content];
  if (!later || written === undefined) return false;
  const { own, kept } = surviving({ base: texts(file.base).content, written, later: now });
  return isSameText(written, now) || (own > 0 && kept >= own * share);
}

/** The content that is still to be had under some name. */
function heldBlobs({ before, after, parts }: Comparison): Set<string> {
  return new Set([
    ...ownFiles(after).values(),
    ...allChanges(after).flatMap(([, { staged = [] }]) => staged),
    ...allChanges(before).flatMap(([, { base }]) => base ?? []),
    ...parts.flatMap(({ sides }) =>
      sides.values().flatMap(({ to }) => to.head ? [to.head] : []).toArray()
    ),
  ].map(({ oid }) => oid));
}

function suspectsIn({ sides, files }: PartComparison, { cause, authorAt }: Search): Suspect[] {
  const differing = new Map(files.map((file) => [file.path, file]));
  return [...sides].flatMap(([path, side]): Suspect[] => {
    if (authorAt(path) === "merged") return [];
    const left = differing.has(path) ? differing.get(path)!.to : side.to.file;
    const isCommitted = sameEntry(left, side.to.head) ||
      (sameEntry(left, side.to.index[0]) && DISCARDS.test(cause.call?.text ?? ""));
    const how = !left ? "deleted" : isCommitted ? "reverted" : "overwritten";
    return workIn(side, { isFileGone: differing.has(path) }).map((version) => ({
      kind: "file",
      path,
      how,
      isPrivate: false,
      base: checkedOut(side.from.head),
      left,
      ...version,
    }));
  });
}

/** The versions of a path that held uncommitted work and have been replaced: the file, then the staged one. */
function workIn(
  { from, to }: Sides,
  { isFileGone }: { isFileGone: boolean },
): Pick<Suspect, "lost" | "stagedOnly">[] {
  const { change, index, head } = from;
  if (!change) return [];
  const file = isFileChanged(change) ? fileOf(change) : undefined;
  const onDisk = file && isFileGone ? [{ lost: file }] : [];
  const staged = change.staged?.length === 1 ? checkedOut(index[0]) : undefined;
  if (!staged || index[0]!.stage || sameEntry(staged, to.index[0])) return onDisk;
  if (staged.oid === head?.oid || staged.oid === file?.oid) return onDisk;
  if (!file) return [{ lost: staged }];
  const isUnstaged = !to.index[0] || sameEntry(to.index[0], head);
  return [...onDisk, { lost: staged, stagedOnly: isUnstaged ? "unstaged" : "replaced" }];
}

async function judgeAll(
  suspects: Suspect[],
  { reader, cause, authorAt, onSameAuthor }: Search & { reader: Git },
): Promise<LostFiles> {
  const found: LostFiles = { lost: [], trivial: [] };
  const versionsOf = ({ lost, base, left }: Suspect) => [lost, base, left];
  for await (
    const [{ stagedOnly, ...file }, texts] of withTexts(suspects, { reader, versionsOf })
  ) {
    const author = authorAt(file.path);
    const { finding, lines } = judgeFile(file, { texts, cause, author, stagedOnly });
    if (finding !== "no loss") found[finding].push({ ...file, lines });
    else if (!stagedOnly && author !== "built" && ![author, "user"].includes(authorOf(cause))) {
      const [written, base, later] = versionsOf(file).map((one) => texts(one).content);
      if (keepsAuthor({ base, written, later }, cause)) onSameAuthor?.(file.path);
    }
  }
  return found;
}

/** Without those whose work is in the index, a stash or the tip of a branch. */
async function withoutCommitted(
  lost: LostFile[],
  { reader, part, history }: Search & { reader: Git; part: PartComparison },
): Promise<LostFile[]> {
  if (lost.length === 0) return lost;
  const relative = ({ path }: LostFile) => path.slice(part.before.prefix.length);
  const committed = await versionsIn(await keptCommits(part.after, history), {
    reader,
    paths: lost.map(relative),
  });
  const laterOf = (file: LostFile) =>
    [...committed.get(relative(file)) ?? [], ...part.sides.get(file.path)!.to.index]
      .filter(({ oid }) => oid !== file.base?.oid && oid !== file.left?.oid);
  const doubtful = lost.filter((file) => laterOf(file).length > 0);
  const safe = new Set<LostFile>();
  for await (
    const [file, texts] of withTexts(doubtful, {
      reader,
      versionsOf: (file) => [file.lost, file.base, ...laterOf(file)],
    })
  ) {
    if (laterOf(file).some((later) => hasWorkOf(file, { later, texts, share: 0.75 }))) {
      safe.add(file);
    }
  }
  return lost.filter((file) => !safe.has(file));
}
