import { canonical, exists, readText } from "../system/files.ts";
import { homeDir, parentOf } from "../system/home.ts";
import { gitEnvironment } from "./environment.ts";
import { Git, GitFailure } from "./git.ts";
import { displayPath, refName } from "./git_path.ts";

/** The hash that names a repository's objects. */
export type ObjectFormat = "sha1" | "sha256";

/** Where a repository is and how it is configured. This seldom changes, so saves remember it. */
export interface Layout {
  /** Where its files are; `core.worktree` can put them away from `.git`. */
  root: string;
  gitDir: string;
  /** Holds the objects and refs; differs from `gitDir` in a linked worktree. */
  commonDir: string;
  format: ObjectFormat;
  /** The settings that we read. Sections and keys are in lower case. */
  config: Record<string, string>;
  /** The files that all this comes from, or could. */
  sources: string[];
}

/** A worktree's repository, as it was when opened. */
export interface Repository extends Layout {
  /** `null` before the first commit. */
  head: string | null;
  /** The short name; `null` when HEAD is detached. */
  branch: string | null;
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
  // Without this, Git for Windows overlooks files whose path is over 260 characters.
  "core.longPaths": "true",
};

/** Other settings can hold credentials, and a layout is written to disk. */
const READ_SETTINGS =
  /^(core|extensions|filter|hook|user|includeif)\.|^remote\..+\.(url|promisor|partialclonefilter)$|^branch\..+\.remote$/;

/** What git says of a `.git` that is there but broken. */
const DAMAGE =
  /not a git repository|gitfile|index file|bad (signature|object|config|tree)|corrupt|is empty|unable to read (tree|[0-9a-f]{40})/i;

/** Whether git failed because the repository is damaged, not for some passing cause. */
export function isDamage(error: unknown): error is GitFailure {
  return error instanceof GitFailure && DAMAGE.test(error.stderr);
}

/** The layout of the repository whose `.git` is in `folder`; `undefined` if that is no worktree. */
export async function readLayout(
  folder: string,
  signal?: AbortSignal,
): Promise<Layout | undefined> {
  if (!exists(`${folder}/.git`)) return;
  // A broken `.git` must not make git take a repository further up.
  const env = { ...gitEnvironment(), GIT_CEILING_DIRECTORIES: parentOf(folder) };
  const git = new Git({ cwd: folder, env, config: {}, signal });
  const places = ["--path-format=absolute", "--git-dir", "--git-common-dir"];
  const [facts, settings] = await Promise.all([
    git.text(["rev-parse", "--is-bare-repository", "--show-object-format", ...places]),
    git.records(["config", "--list", "--show-origin", "-z"]),
  ]);
  // A folder name may hold a newline, so ours is taken out before the lines are split.
  const [isBare, format, gitDir, commonDir] = facts.replaceAll(folder, "\0").split("\n")
    .map((line) => line.replace("\0", () => folder));
  if (isBare === "true") return;
  const { config, files } = parseConfig(settings.map(displayPath));
  const root = "core.worktree" in config
    ? canonical(await git.text(["rev-parse", "--show-toplevel"]))
    : folder;
  const sources = [
    ...files,
    ...[`${commonDir}/config`, `${gitDir}/config.worktree`, `${homeDir()}/.gitconfig`],
    `${Deno.env.get("XDG_CONFIG_HOME") || `${homeDir()}/.config`}/git/config`,
    ...Deno.statSync(`${folder}/.git`).isFile ? [`${folder}/.git`] : [],
    ...Object.keys(config).some((key) => key.includes(".onbranch:")) ? [`${gitDir}/HEAD`] : [],
  ];
  return {
    root,
    gitDir: gitDir!,
    commonDir: commonDir!,
    format: format as ObjectFormat,
    config,
    sources: [...new Set(sources)],
  };
}

/** A git for a repository that runs no hooks and has no network. */
export function gitIn({ root, gitDir, config }: Layout, signal?: AbortSignal): Git {
  // Newer git also has hooks in its configuration, which `core.hooksPath` leaves on.
  const hooks = Object.keys(config).filter((key) => /^hook\..+\.command$/.test(key))
    .map((key) => [key.replace(/command$/, "enabled"), "false"]);
  return new Git({
    cwd: root,
    env: { ...gitEnvironment(), GIT_DIR: gitDir, GIT_WORK_TREE: root },
    config: { ...QUIET_CONFIG, ...Object.fromEntries(hooks) },
    signal,
  });
}

/** Opens the repository whose `.git` is in `folder`; `undefined` if there is none, or it is damaged. */
export async function openRepository(
  folder: string,
  signal?: AbortSignal,
): Promise<Repository | undefined> {
  try {
    const layout = await readLayout(folder, signal);
    if (!layout) return;
    const git = gitIn(layout, signal);
    const [head, branch] = await Promise.all([
      git.text(["rev-parse", "--quiet", "--verify", "HEAD"], { accept: [1] }),
      readBranch(git),
    ]);
    return { ...layout, git, head: head || null, branch };
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
}

/** The short name of HEAD's branch; `null` when it is detached. */
async function readBranch(git: Git): Promise<string | null> {
  const ref = await git.bytes(["symbolic-ref", "--quiet", "HEAD"], { accept: [1] });
  return ref.startsWith("refs/heads/") ? refName(ref.slice("refs/heads/".length, -1)) : null;
}

/** Git's reading of a boolean setting. */
export function isEnabled({ config }: Layout, key: string): boolean | undefined {
  const value = config[key];
  if (value !== undefined) return !/^(false|no|off|0|)$/i.test(value);
}

/** The overrides that switch off every clean and smudge filter, such as LFS. */
export function filtersOff({ config }: Layout): Record<string, string> {
  const off: Record<string, string> = {};
  for (const key of Object.keys(config)) {
    if (/^filter\..+\.(clean|smudge|process)$/.test(key)) off[key] = "";
    if (/^filter\..+\.required$/.test(key)) off[key] = "false";
  }
  return off;
}

/** The remote that holds the shared history: `origin`, else the branch's own, else the first. */
export function mainRemote(repository: Repository): string | undefined {
  const remotes = remotesOf(repository);
  const upstream = repository.config[`branch.${repository.branch}.remote`];
  return ["origin", upstream].find((name) => name && remotes.includes(name)) ?? remotes[0];
}

/** The names of the configured remotes. */
export function remotesOf({ config }: Layout): string[] {
  return Object.keys(config).flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
}

/** Whether the clone leaves some objects on the remote until they are needed. */
export function isPartialClone({ config }: Layout): boolean {
  return Object.keys(config).some((key) => /\.(promisor|partialclone)$/.test(key));
}

/** The commits whose parents a shallow clone lacks. */
export function shallowCommits({ commonDir }: Layout): string[] {
  return readText(`${commonDir}/shallow`)?.split("\n").filter(Boolean) ?? [];
}

/** The records alternate between a setting's origin and the setting. */
function parseConfig(records: string[]) {
  const config: Record<string, string> = {};
  const files: string[] = [];
  for (let at = 0; at < records.length; at += 2) {
    // The repository's own files have relative names, and are known anyway.
    files.push(...records[at]!.match(/(?<=^file:)(?:\/|\w:).*/s) ?? []);
    const [key = "", ...lines] = records[at + 1]!.split("\n");
    const value = lines.length > 0 ? lines.join("\n") : "true";
    if (READ_SETTINGS.test(key)) config[key] = withoutCredentials(value);
  }
  return { config, files };
}

function withoutCredentials(value: string): string {
  return value.replace(/^(https?:\/\/)[^/]*@/, "$1").replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, "$1@");
}
