// Undo and recover only say what should be different from the present. This makes that a snapshot.
import type { Git } from "../git/git.ts";
import type { GitPath } from "../git/git_path.ts";
import { EMPTY_TREE, rawDiff, sameEntry } from "../git/objects.ts";
import { checkedOut, keyedByPath } from "../snapshot/path_state.ts";
import {
  type Change,
  type FileEntry,
  partHolding,
  type RepositorySnapshot,
  type Snapshot,
} from "../snapshot/snapshot.ts";
import type { HeadMove } from "../snapshot/step.ts";

/** What should be different. Paths are from the top of the worktree. */
export interface Wishes {
  /** `undefined` stands for no file. The present snapshot must hold a copy of each that exists. */
  files: Map<GitPath, FileEntry | undefined>;
  staged: Map<GitPath, Pick<Change, "staged" | "flag">>;
  /** By prefix. */
  moves: Map<GitPath, HeadMove>;
}

/** Nothing yet. */
export function noWishes(): Wishes {
  return { files: new Map(), staged: new Map(), moves: new Map() };
}

/** The wished moves, and for the other repositories none. */
export function movesOf({ moves }: Wishes, parts: RepositorySnapshot[]): Map<GitPath, HeadMove> {
  const stays = parts.map((
    { prefix, head, branch },
  ): [GitPath, HeadMove] => [prefix, { head, branch, branches: [] }]);
  return new Map([...stays, ...moves]);
}

/** The present with the wishes granted. Moving HEAD by itself changes no file. */
export async function withWishes(
  present: Snapshot,
  { wishes, readerFor }: { wishes: Wishes; readerFor(part: RepositorySnapshot): Git },
): Promise<Snapshot> {
  const paths = Map.groupBy(
    new Set([...wishes.files.keys(), ...wishes.staged.keys()]),
    (path) => partHolding(present, path),
  );
  const [top, ...nested] = await Array.fromAsync(present.repositories, async (part) => {
    const { head, branch } = wishes.moves.get(part.prefix) ?? part;
    const changes = head === part.head
      ? keyedByPath(part.changes)
      : await onCommit(head, { part, reader: readerFor(part) });
    for (const fromTop of paths.get(part) ?? []) {
      const path = fromTop.slice(part.prefix.length);
      const change: Change = {
        path,
        disk: "unread",
        ...changes.get(path),
        ...wishes.staged.get(fromTop),
      };
      const disk = wishes.files.has(fromTop) ? wishes.files.get(fromTop) ?? "absent" : change.disk;
      changes.set(path, { ...change, disk, safetyCopy: undefined });
    }
    return { ...part, head, branch, changes: [...changes.values()], others: undefined };
  });
  return { ...present, repositories: [top!, ...nested] };
}

/** A repository's files as changes to another commit. What was not staged follows that commit. */
async function onCommit(
  head: string | null,
  { part, reader }: { part: RepositorySnapshot; reader: Git },
): Promise<Map<GitPath, Change>> {
  const changes = keyedByPath(part.changes);
  const trees = [part.head, head].map((commit) => commit ?? EMPTY_TREE[part.format]);
  for (const { path, from, to } of await rawDiff(reader, ["diff-tree", "-r", ...trees])) {
    const change = changes.get(path) ?? { path, disk: checkedOut(from) ?? "absent" };
    const isCommitted = change.staged?.length! <= 1 && sameEntry(change.staged![0], to);
    changes.set(path, { ...change, base: to, staged: isCommitted ? undefined : change.staged });
  }
  return changes;
}
