// A commit or the index holds only a pointer to an LFS file. The content is in `.git/lfs`, and
// would go with the checkout.
import type { Git } from "../git/git.ts";
import type { GitPath } from "../git/git_path.ts";
import { describeObjects, readObjects } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import type { RepositorySnapshot, Skip } from "../snapshot/snapshot.ts";
import { decode, readChunks } from "../system/bytes.ts";
import { exists, ifExists } from "../system/files.ts";
import type { Job } from "./job.ts";

const POINTER = /^version https:\/\/git-lfs\S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\n/;
const POINTER_SIZE = { least: 120, most: 1024 };

/** Whether the repository holds any LFS content. */
export function usesLfs({ commonDir }: Repository): boolean {
  return exists(`${commonDir}/lfs/objects`);
}

/** Where an LFS object lies, relative to the git folder. */
export function lfsFile(id: string): string {
  return `lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`;
}

/** The id of the LFS object that a blob points to, if it is a pointer. */
export function lfsPointer(content: string): string | undefined {
  return POINTER.exec(content)?.[1];
}

/** The LFS objects that any of these git objects point to. */
export async function lfsPointersIn(git: Git, oids: string[]): Promise<string[]> {
  return [...new Set((await lfsPointersOf(git, oids)).values())];
}

/** The same, by the object that points to each. */
export async function lfsPointersOf(
  git: Git,
  oids: Iterable<string>,
): Promise<Map<string, string>> {
  const small = [...await describeObjects(git, oids)].filter(([, { type, size }]) =>
    type === "blob" && size >= POINTER_SIZE.least && size <= POINTER_SIZE.most
  );
  const ids = new Map<string, string>();
  for await (const [oid, content] of readObjects(git, small.map(([oid]) => oid))) {
    const id = lfsPointer(decode(content));
    if (id) ids.set(oid, id);
  }
  return ids;
}

/** Stores the LFS objects behind the saved commits and the index, as far as this clone has them. */
export async function saveLfsObjects(
  { git, format, commonDir }: Repository,
  options: Pick<RepositorySnapshot, "history" | "changes"> & { job: Job; prefix: GitPath },
): Promise<{ lfs: RepositorySnapshot["lfs"]; skipped: Skip[] }> {
  const { history, changes, prefix, job: { transaction, budget, previous, next } } = options;
  const lfs: Record<string, string> = {};
  const skipped: Skip[] = [];
  const staged = changes.flatMap(({ staged = [] }) => staged.map(({ oid }) => oid));
  for (const id of new Set([...history?.lfs ?? [], ...await lfsPointersIn(git, staged)])) {
    using file = ifExists(() => Deno.openSync(`${commonDir}/${lfsFile(id)}`));
    if (!file) continue;
    const { size } = file.statSync();
    const reason = budget.refuseFile(size);
    if (reason) skipped.push({ path: `.git/${lfsFile(id)}`, reason });
    else {
      lfs[id] = previous.repositories[prefix]?.lfs?.[id] ??
        await transaction.add(format, { type: "blob", size, chunks: readChunks(file, size) });
    }
  }
  next.repositories[prefix]!.lfs = lfs;
  return { lfs, skipped };
}
