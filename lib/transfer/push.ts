import { clashes } from "../git/branch_name.ts";
import type { Remote } from "../git/remote.ts";
import { Failure } from "../system/failure.ts";
import { POINTER_BRANCH } from "./handoff_commit.ts";

interface Options {
  remote: Remote;
  /** The remote's branches, as last seen. */
  branches: Map<string, string>;
  /** The name to ask for. */
  wanted: string;
  /** The handoffs that this worktree pushed or picked up; only those may be replaced. */
  ours: string[];
}

const PUSH = ["push", "--porcelain", "--progress", "--no-follow-tags", "--recurse-submodules=no"];
/** Why a ref was refused, in a push's porcelain output. */
const VERDICT = /^!\t.*\t(.*)/m;

/** Whether a remote branch may hold a handoff: one of the usual ones, or else that of `ref`. */
export function isHandoffBranch(name: string, ref: string | undefined): boolean {
  if (ref === undefined) return name === POINTER_BRANCH || /^wip[/-]/.test(name);
  return name === ref || suffixedStems(ref).some((stem) => name.startsWith(stem));
}

/** The names that stand in for `wanted` begin like this. */
function suffixedStems(wanted: string): string[] {
  // Where `wip/a` or even `wip` is a branch, nothing can be below it.
  return [wanted, wanted.replace(/(?<=\/.*)\//g, "-"), wanted.replaceAll("/", "-")].map((stem) =>
    `${stem}-`
  );
}

/** The branch of ours that a new handoff would replace, if there is one. */
function ownBranch({ branches, wanted, ours }: Omit<Options, "remote">): string | undefined {
  const isKin = (name: string) =>
    name === wanted ||
    suffixedStems(wanted).some((stem) =>
      name.startsWith(stem) && /^[0-9a-f]{7}$/.test(name.slice(stem.length))
    );
  return [...branches].filter(([name, oid]) => isKin(name) && ours.includes(oid))
    .sort((a, b) => ours.indexOf(b[1]) - ours.indexOf(a[1]))[0]?.[0];
}

/** Pushes a handoff without ever replacing somebody else's commit, and gives the branch that it took. */
export async function pushHandoff(commit: string, options: Options): Promise<string> {
  const { remote, branches, wanted } = options;
  const refs = [...branches.keys()].map((name) => `refs/heads/${name}`);
  const isFree = (name: string) => !branches.has(name) && !clashes(name, refs);
  const spare = suffixedStems(wanted).map((stem) => stem + commit.slice(0, 7)).find(isFree);
  let refusal = "no branch name is free";
  for (const name of [ownBranch(options) ?? (isFree(wanted) && wanted), spare]) {
    if (!name) continue;
    // An empty lease means that the branch must not exist.
    const lease = `--force-with-lease=refs/heads/${name}:${branches.get(name) ?? ""}`;
    const { code, stdout, stderr } = await remote.run([
      ...PUSH,
      lease,
      "--",
      remote.name,
      `${commit}:refs/heads/${name}`,
    ], { accept: [1] });
    if (code === 0) return name;
    const verdict = VERDICT.exec(stdout)?.[1];
    const said = stderr.split(/[\r\n]+/).filter((line) =>
      line.trim() && !/objects: |deltas: |^Total |^Delta comp|^hint:|failed to push some/.test(line)
    );
    refusal = [verdict && `${name} ${verdict}`, ...said.slice(-3).map((line) => line.trim())]
      .filter(Boolean).join("; ");
    // Without a verdict the push never reached the remote's refs, and another name will not help.
    if (!verdict) break;
  }
  throw new Failure(refusal || "git push failed");
}

/** Points SpecWeave's well-known branch at a handoff, and says whether the remote allowed it. */
export async function movePointer(commit: string, remote: Remote): Promise<boolean> {
  try {
    // The user's hooks have just passed this commit.
    await remote.run([
      ...PUSH,
      "--no-verify",
      "--",
      remote.name,
      `+${commit}:refs/heads/${POINTER_BRANCH}`,
    ]);
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return false;
  }
}

/** Deletes a remote branch, and gives false if it is no longer at `commit`. */
export async function deleteBranch(
  remote: Remote,
  { name, commit }: { name: string; commit: string },
): Promise<boolean> {
  const ref = `refs/heads/${name}`;
  const args = [...PUSH, `--force-with-lease=${ref}:${commit}`, "--", remote.name, `:${ref}`];
  const { code, stdout, stderr } = await remote.run(args, { accept: [1] });
  const verdict = VERDICT.exec(stdout)?.[1];
  if (code === 0 || verdict?.includes("stale info")) return code === 0;
  throw new Failure(`${name} ${verdict ?? stderr.trim().split("\n")[0]}`);
}
