import type { Git } from "../git/git.ts";
import { type GitPath, outside, toGitPath } from "../git/git_path.ts";
import type { IndexEntry } from "../git/index_file.ts";
import { type Entry, entryOf } from "../git/objects.ts";
import type { Budget } from "./budget.ts";
import type { Skip } from "../snapshot/snapshot.ts";

/** How the files on disk differ from the index. */
export interface Status {
  /** Tracked paths, with git's letter for the edit and the index's entry. */
  edited: Map<GitPath, { letter: string; index: Entry | undefined }>;
  conflicts: Map<GitPath, IndexEntry[]>;
  /** A path that ends in `/` is a nested repository. */
  untracked: GitPath[];
  skipped: Skip[];
}

/** Runs `git status`, shedding untracked files as they come so that their number costs no memory. */
export async function readStatus(
  git: Git,
  { untracked, budget }: { untracked: boolean; budget: Budget },
): Promise<Status> {
  const status: Status = { edited: new Map(), conflicts: new Map(), untracked: [], skipped: [] };
  const args = [
    ...["status", "--porcelain=v2", "-z", `--untracked-files=${untracked ? "all" : "no"}`],
    // Git would run each submodule's own filters; they are captured separately.
    "--ignore-submodules=all",
    // Finding renames reads blobs, which a partial clone may lack.
    "--no-renames",
  ];
  let warnings = "";
  let wanted = outside([]);
  for await (const batch of git.recordBatches(args, { onMessage: (text) => warnings += text })) {
    for (const record of batch.split("\0")) {
      if (record[0] === "1" && record[3] !== ".") {
        const [, letters, , , mode, , , oid, ...path] = record.split(" ");
        status.edited.set(path.join(" "), { letter: letters![1]!, index: entryOf(mode!, oid!) });
      } else if (record[0] === "u") {
        const fields = record.split(" ");
        const sides = [1, 2, 3].flatMap((stage) => {
          const entry = entryOf(fields[2 + stage]!, fields[6 + stage]!);
          return entry ? [{ ...entry, stage }] : [];
        });
        status.conflicts.set(fields.slice(10).join(" "), sides);
      } else if (record[0] === "?" && wanted(record.slice(2))) {
        status.untracked.push(record.slice(2));
      }
    }
    if (status.untracked.length > 3 * budget.limits.newFiles) {
      status.skipped = status.skipped.concat(budget.excessFiles(status.untracked));
      wanted = outside(status.skipped.map(({ path }) => path));
      status.untracked = status.untracked.filter(wanted);
    }
  }
  for (const [, folder, cause] of warnings.matchAll(/could not open directory '(.*\/)': (.*)/g)) {
    status.skipped.push({ path: toGitPath(folder!), reason: `cannot be read: ${cause}` });
  }
  return status;
}
