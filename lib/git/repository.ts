import { dirname, resolve } from "node:path";
import { exists, readText } from "../system/files.ts";

import { gitEnvironment } from "./environment.ts";
import { Git, GitFailure } from "./git.ts";

/** The hash that names a repository's objects. */
export type ObjectFormat = "sha1" | "sha256";

/** A worktree's repository, as it was when opened. */
export interface Repository {
  root: string;
  gitDir: string;
  /** Holds the objects and refs; differs from `gitDir` in a linked worktree. */
  commonDir: string;
  format: ObjectFormat;
  /** `null` before the first commit. */
  head: string | null;
  /** The short name; `null` when HEAD is detached. */
  branch: string | null;
  /** The effective configuration; sections and keys are in lower case. */
  config: Map<string, string>;
  /** Runs without hooks and without network. */
  git: Git;
}

/** Git takes this name on every system; some Windows builds refuse `NUL`. */
export const NULL_DEVICE = "/dev/null";

const QUIET_CONFIG = {
  // Even with a private index git runs `post-index-change`.
  "core.hooksPath": NULL_DEVICE,
  // A monitor is a hook or a daemon that writes into `.git`.
  "core.fsmonitor": "false",
  // A split private index would put its shared half into `.git`.
  "core.splitIndex": "false",
  // Each of these three, set the other way, hides edits from `status`.
  "core.trustctime": "true",
  "core.checkStat": "default",
  "core.ignoreStat": "false",
};

/** Opens the repository whose worktree starts at `root`; `undefined` if there is none. */
export async function openRepository(root: string): Promise<Repository | undefined> {
  if (!exists(`${root}/.git`)) return;
  const finder = new Git({
    cwd: root,
    // A broken `.git` must not make git take a repository further up.
    env: { ...gitEnvironment(), GIT_CEILING_DIRECTORIES: dirname(root) },
    config: {},
  });
  const facts = ["--absolute-git-dir", "--git-common-dir", "--show-object-format"];
  let answers;
  try {
    answers = await Promise.all([
      finder.text(["rev-parse", ...facts, "--revs-only", "HEAD", "--symbolic-full-name", "HEAD"]),
      finder.run(["config", "--list", "-z"]),
    ]);
  } catch (error) {
    if (error instanceof GitFailure && error.stderr.includes("not a git repository")) return;
    throw error;
  }
  const { gitDir, commonDir, format, head, ref } = parseFacts(answers[0], root);
  const config = parseConfig(answers[1].stdout.toString());
  // A `.git` file can point to a bare repository; then the folder is not its worktree.
  if (config.get("core.bare") === "true" && resolve(root, commonDir) === resolve(gitDir)) return;
  const git = finder.with({ env: { GIT_DIR: gitDir, GIT_WORK_TREE: root }, config: QUIET_CONFIG });
  const headRef = ref ?? await git.text(["symbolic-ref", "--quiet", "HEAD"], { accept: [1] });
  return {
    root,
    gitDir,
    commonDir: resolve(root, commonDir),
    format,
    head: head ?? null,
    branch: /^refs\/heads\/(.+)/.exec(headRef)?.[1] ?? null,
    config,
    git,
  };
}

/** Git's reading of a boolean setting. */
export function isEnabled(repository: Repository, key: string): boolean | undefined {
  const value = repository.config.get(key);
  if (value !== undefined) return !/^(false|no|off|0|)$/i.test(value);
}

/** The repository's git with every clean and smudge filter, such as LFS, switched off. */
export function withoutFilters({ git, config }: Repository): Git {
  const off: Record<string, string> = {};
  for (const key of config.keys()) {
    if (/^filter\..+\.(clean|smudge|process)$/.test(key)) off[key] = "";
    if (/^filter\..+\.required$/.test(key)) off[key] = "false";
  }
  return git.with({ config: off });
}

/** The remote that holds the shared history: `origin`, else the branch's own, else the first. */
export function mainRemote(repository: Repository): string | undefined {
  const remotes = remotesOf(repository);
  const upstream = repository.config.get(`branch.${repository.branch}.remote`);
  return ["origin", upstream].find((name) => name && remotes.includes(name)) ?? remotes[0];
}

/** The names of the configured remotes. */
export function remotesOf({ config }: Repository): string[] {
  return [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
}

/** Whether the clone leaves some objects on the remote until they are needed. */
export function isPartialClone({ config }: Repository): boolean {
  return config.keys().some((key) => /\.(promisor|partialclone)$/.test(key));
}

/** The commits whose parents a shallow clone lacks. */
export function shallowCommits({ commonDir }: Repository): string[] {
  return readText(`${commonDir}/shallow`)?.split("\n").filter(Boolean) ?? [];
}

function parseFacts(output: string, root: string) {
  // A folder name may hold a newline, so the root is taken out before the lines are split.
  const lines = output.replaceAll(root, "\0").split("\n");
  const [gitDir, commonDir, format, head, ref] = lines.map((line) =>
    line.replace("\0", () => root)
  );
  return { gitDir: gitDir!, commonDir: commonDir!, format: format as ObjectFormat, head, ref };
}

function parseConfig(output: string): Map<string, string> {
  return new Map(
    output.split("\0").slice(0, -1).map((entry) => {
      const [key, ...value] = entry.split("\n");
      return [key!, value.length > 0 ? value.join("\n") : "true"];
    }),
  );
}
