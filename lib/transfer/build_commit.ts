import type { Git } from "../git/git.ts";
import { displayPath, type GitPath, toGitPath } from "../git/git_path.ts";
import { setEntries } from "../git/index_file.ts";
import { asFile, EMPTY_TREE, type Entry, rawDiff, sameEntry } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import { encode } from "../system/bytes.ts";
import { Failure } from "../system/failure.ts";
import { listSome } from "../system/text.ts";
import { attach, MAX_ATTACHMENT_SIZE, packBlobs } from "./attachment.ts";
import { buildTree, type TreeOptions } from "./build_tree.ts";
import { formatMessage, type HandoffMessage } from "./handoff_commit.ts";
import { PLAN_FOLDER } from "./select_edits.ts";

/** What goes into a handoff's commit. */
export interface CommitOptions extends TreeOptions {
  message: Omit<HandoffMessage, "staged" | "intentToAdd" | "plan">;
  /** The planning files, as text by name. */
  plan: Map<string, string>;
}

/**
 * Makes the handoff's commit with `git`, which decides where its objects go. `attached` is a commit
 * whose tree is the attachment's content; it is for the secret check, and is never pushed.
 */
export async function buildCommit(
  git: Git,
  options: CommitOptions,
): Promise<{ commit: string; attached?: string }> {
  const { repository, transaction, travelling, message } = options;
  const { head, format } = repository;
  const commitTree = (tree: string, { parent, text }: { parent?: string; text: string }) =>
    withIdentity(git, repository).text(
      ["commit-tree", "--no-gpg-sign", ...parent ? ["-p", parent] : [], tree],
      { input: encode(text) },
    );
  const tree = await buildTree(git, options);
  const plan = new Map<GitPath, string>();
  for (const [name, text] of options.plan) {
    const oid = await git.text(["hash-object", "-w", "--stdin"], { input: encode(text) });
    plan.set(toGitPath(name), oid);
  }
  const text = formatMessage({
    ...message,
    plan,
    staged: new Map(travelling.flatMap(({ path, staged }) => staged ? [[path, staged]] : [])),
    intentToAdd: travelling.flatMap(({ path, flag }) => flag === "intent-to-add" ? [path] : []),
  }, { unborn: !head });
  // SpecWeave's pickup needs exactly one parent.
  const parent = head ?? await commitTree(EMPTY_TREE[format], { text: "Start of a handoff\n" });
  const commit = await commitTree(tree, { parent, text });

  const staged = await onlyStaged(git, { ...options, tree });
  const entries = [
    ...staged,
    ...plan.entries().map(([name, oid]) => [PLAN_FOLDER + name, { mode: "100644", oid }] as const),
  ];
  if (entries.length === 0) return { commit };
  const pack = await packBlobs(git, entries.map(([, { oid }]) => oid));
  if (!pack) throw tooMuchStaged(staged.map(([path]) => path));
  const index = transaction.withIndex(git);
  await setEntries(index, entries);
  return {
    commit: await attach(git, { commit, pack }),
    attached: await commitTree(await index.text(["write-tree"]), { text: "Attached\n" }),
  };
}

/** The staged content that neither HEAD nor the tree has. A conflict's sides are `PATH~STAGE`. */
async function onlyStaged(
  git: Git,
  { repository: { head, format }, travelling, tree }: TreeOptions & { tree: string },
): Promise<[GitPath, Entry][]> {
  if (!travelling.some(({ staged }) => staged)) return [];
  const edits = await rawDiff(git, ["diff-tree", "-r", head ?? EMPTY_TREE[format], tree]);
  const inTree = new Map(edits.map(({ path, to }) => [path, to]));
  return travelling.flatMap(({ path, base, staged = [] }) =>
    staged
      .filter((one) => asFile(one) && !sameEntry(one, base) && !sameEntry(one, inTree.get(path)))
      .map(({ mode, oid, stage }): [GitPath, Entry] => [
        stage ? `${path}~${stage}` : path,
        { mode, oid },
      ])
  );
}

function tooMuchStaged(paths: GitPath[]): Failure {
  const size = `${MAX_ATTACHMENT_SIZE / 2 ** 20} MiB`;
  const names = listSome(paths.map(displayPath));
  return new Failure(
    `Cannot hand off: over ${size} is staged and has been edited again since (${names})`,
    { hint: "Stage the large files again with `git add`, or leave them behind with --exclude" },
  );
}

/** The user's identity, or SpecWeave's stand-in where there is none. */
function withIdentity(git: Git, { config }: Repository): Git {
  const isKnown = (key: string, variable: string) => key in config || Deno.env.has(variable);
  return git.with({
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
}
