import { Buffer } from "node:buffer";
import type { Git } from "../git/git.ts";
import { displayPath, type GitPath } from "../git/git_path.ts";
import { removalEntry, setEntries, updatePaths } from "../git/index_file.ts";
import { asFile, EMPTY_TREE, type Entry, rawDiff, sameEntry } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import { type Change, fileOf } from "../snapshot/snapshot.ts";
import type { Transaction } from "../store/transaction.ts";
import { ifExists } from "../system/files.ts";
import { formatMessage, type HandoffMessage } from "./handoff_commit.ts";

interface Options {
  repository: Repository;
  transaction: Transaction;
  travelling: Change[];
  /** Text to add to files in the commit only: ledger events, which count once the push has. */
  appends: Map<GitPath, string>;
  message: Omit<HandoffMessage, "staged" | "intentToAdd">;
}

/** Makes the handoff's commit with `git`, which decides where its objects go. */
export async function buildCommit(git: Git, options: Options): Promise<string> {
  const { repository: { head, format, config }, transaction, travelling, message } = options;
  const tree = await buildTree(git, options);
  const inTree = new Map(
    (await rawDiff(git, ["diff-tree", "-r", head ?? EMPTY_TREE[format], tree])).map((
      { path, to },
    ) => [path, to]),
  );
  const isKnown = (key: string, variable: string) => key in config || Deno.env.has(variable);
  const author = git.with({
    env: Object.fromEntries(
      Object.entries(Deno.env.toObject()).filter(([name]) => /^GIT_(AUTHOR|COMMITTER)_/.test(name)),
    ),
    config: {
      "i18n.commitEncoding": "UTF-8",
      ...!isKnown("user.name", "GIT_COMMITTER_NAME") && { "user.name": "SpecWeave handoff" },
      ...!isKnown("user.email", "GIT_COMMITTER_EMAIL") &&
        { "user.email": "handoff@specweave.local" },
    },
  });
  const commit = (
    tree: string,
    { parents, text }: { parents: (string | null | false)[]; text: string },
  ) =>
    author.text([
      "commit-tree",
      "--no-gpg-sign",
      ...parents.flatMap((one) => one ? ["-p", one] : []),
      tree,
    ], {
      input: Buffer.from(text),
    });

  // Staged content that no file has any more needs a commit to carry it. Otherwise there is one
  // parent, which SpecWeave's own pickup requires.
  const homeless = travelling.flatMap(({ path, base, staged = [] }) =>
    staged.filter((entry) =>
      asFile(entry) && !sameEntry(entry, base) && !sameEntry(entry, inTree.get(path))
    )
      .map(({ mode, oid, stage }) => [stage ? `${path}~${stage}` : path, { mode, oid }] as const)
  );
  const carrier = transaction.withIndex(git);
  await setEntries(carrier, homeless);
  const staging = homeless.length > 0 &&
    await commit(await carrier.text(["write-tree"]), {
      parents: [],
      text: "Staged content of a handoff\n",
    });
  const staged = new Map(travelling.flatMap(({ path, staged }) => staged ? [[path, staged]] : []));
  const intentToAdd = travelling.filter(({ flag }) => flag === "intent-to-add").map(({ path }) =>
    path
  );
  const text = formatMessage({ ...message, staged, intentToAdd }, { unborn: !head });
  return await commit(tree, { parents: [head, staging], text });
}

/** The files as git would commit them: through its filters and line-end conversion. */
async function buildTree(
  base: Git,
  { repository, transaction, travelling, appends }: Options,
): Promise<string> {
  const { head, format, root } = repository;
  // A sparse index would hide paths, and `safecrlf` would refuse files that the user can still commit later.
  const git = transaction.withIndex(base).with({
    config: { "core.sparseCheckout": "false", "core.safecrlf": "false" },
  });
  if (head) await git.run(["read-tree", head]);
  const removal = removalEntry(format);
  const starts = travelling.flatMap(({ path, staged, disk }): [GitPath, Entry][] => {
    const [entry] = staged ?? [];
    if (entry && !entry.stage && (disk !== "absent" || !asFile(entry))) return [[path, entry]];
    return disk === "absent" || (staged?.length === 0 && disk === "unread")
      ? [[path, removal]]
      : [];
  });
  await setEntries(git, starts);
  const onDisk = travelling.filter(fileOf).map(({ path }) => path);
  await updatePaths(git, { flags: ["--add", "--remove", "--replace"], paths: onDisk });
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
