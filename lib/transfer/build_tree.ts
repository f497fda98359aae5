import { Buffer } from "node:buffer";
import type { Git } from "../git/git.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import { readEntries, removalEntry, setEntries, updatePaths } from "../git/index_file.ts";
import { asFile, type Entry } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import { type Change, fileOf } from "../snapshot/snapshot.ts";
import type { Transaction } from "../store/transaction.ts";
import { ifExists } from "../system/files.ts";

/** What goes into a handoff's tree. */
export interface TreeOptions {
  repository: Repository;
  transaction: Transaction;
  travelling: Change[];
  /** Text to add to files in the commit only: ledger events, which count once the push has. */
  appends: Map<GitPath, string>;
}

/** The files as git would commit them, through its filters. `base` must see the saved objects. */
export async function buildTree(base: Git, options: TreeOptions): Promise<string> {
  const { repository: { head, format, root }, transaction, travelling, appends } = options;
  // A sparse index would hide paths, and `safecrlf` would refuse files that can still be committed.
  const git = transaction.withIndex(base).with({
    config: { "core.sparseCheckout": "false", "core.safecrlf": "false" },
  });
  if (head) await git.run(["read-tree", head]);
  const removal = removalEntry(format);
  const starts = travelling.flatMap(({ path, staged, disk }): [GitPath, Entry][] => {
    const [entry] = staged ?? [];
    if (entry && !entry.stage && (disk !== "absent" || !asFile(entry))) return [[path, entry]];
    const isGone = disk === "absent" || (staged?.length === 0 && disk === "unread");
    return isGone ? [[path, removal]] : [];
  });
  await setEntries(git, starts);
  await addFiles(git, { changes: travelling.filter(fileOf), transaction });
  for (const [path, text] of appends) {
    const name = displayPath(path);
    const ignores = git.with({ env: { GIT_LITERAL_PATHSPECS: undefined } });
    if (await ignores.succeeds(["check-ignore", "--quiet", "--", `./${name}`])) continue;
    const before = ifExists(() => Deno.readFileSync(`${root}/${name}`)) ?? new Uint8Array();
    const input = Buffer.concat([before, Buffer.from(text)]);
    const oid = await git.text(["hash-object", "-w", "--stdin", `--path=${name}`], { input });
    await setEntries(git, [[path, { mode: "100644", oid }]]);
  }
  return await git.text(["write-tree", "--missing-ok"]);
}

/** A loose object for each file is slow, so only what differs from the saved bytes is written. */
async function addFiles(
  git: Git,
  { changes, transaction }: { changes: Change[]; transaction: Transaction },
): Promise<void> {
  if (changes.length === 0) return;
  const flags = ["--add", "--remove", "--replace"];
  // How git converts a file depends on its entry so far, so the trial is made on a copy.
  const trial = transaction.withIndex(git);
  const indexOf = ({ context }: Git) => context.env.GIT_INDEX_FILE as string;
  ifExists(() => Deno.copyFileSync(indexOf(git), indexOf(trial)));
  const pathsOf = (some: Change[]) => some.map(({ path }) => path);
  await updatePaths(trial, { flags: [...flags, "--info-only"], paths: pathsOf(changes) });
  const entries = await readEntries(trial);
  const { saved = [], converted = [] } = Object.groupBy(
    changes,
    (change) => entries.get(change.path)?.oid === fileOf(change)!.oid ? "saved" : "converted",
  );
  await setEntries(git, saved.map(({ path }) => [path, entries.get(path)!]));
  await updatePaths(git, { flags, paths: pathsOf(converted) });
}
