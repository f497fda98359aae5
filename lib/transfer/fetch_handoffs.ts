import { decode } from "../system/bytes.ts";
import type { Git } from "../git/git.ts";
import { describeObjects, readObjects } from "../git/objects.ts";
import type { Remote } from "../git/remote.ts";
import { Failure } from "../system/failure.ts";
import { oneLine } from "../system/text.ts";
import { formatAge } from "../system/units.ts";
import { type Handoff, parseHandoff, POINTER_BRANCH } from "./handoff_commit.ts";
import { suffixedStems } from "./push.ts";

/** It writes objects and nothing else: no ref, no FETCH_HEAD, no upkeep. */
export const FETCH = [
  ...["fetch", "--progress", "--no-tags", "--refmap=", "--no-write-fetch-head"],
  ...["--no-recurse-submodules", "--no-auto-gc", "--no-write-commit-graph", "--no-prune"],
];
const ATTEMPTS = 3;

/** The handoffs on a remote right now, newest first. `reader` must see what the remote fetches. */
export async function fetchHandoffs(
  remote: Remote,
  { ref, reader }: { ref: string | undefined; reader: Git },
): Promise<Handoff[]> {
  const isWanted = (name: string) =>
    ref === undefined
      ? name === POINTER_BRANCH || /^wip[/-]/.test(name)
      : name === ref || suffixedStems(ref).some((stem) => name.startsWith(stem));
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const branches = [...await remote.branches()].filter(([name]) => isWanted(name));
      if (branches.length === 0) return [];
      await remote.run([
        ...FETCH,
        "--no-filter",
        "--",
        remote.name,
        ...branches.map(([name]) => `refs/heads/${name}`),
      ]);
      const commits = new Set(branches.map(([, oid]) => oid));
      // A branch that moved between the two requests brought another commit.
      if ((await describeObjects(reader, commits)).size < commits.size) continue;
      const handoffs = await Array.fromAsync(
        readObjects(reader, [...commits]),
        ([oid, raw]) => parseHandoff(oid, decode(raw)),
      );
      return handoffs.filter((one) => one !== undefined).sort((a, b) =>
        Date.parse(b.at) - Date.parse(a.at)
      );
    }
    throw new Failure("its handoffs keep changing");
  } catch (cause) {
    if (!(cause instanceof Failure)) throw cause;
    throw new Failure(`Cannot fetch handoffs from ${remote.name}: ${cause.message}`, {
      hint: `Check that \`git fetch ${remote.name}\` works, then run \`specweave pickup\` again`,
      cause,
    });
  }
}

/** The handoff to take, and the others that wait. `seen` are those of this worktree. */
export function chooseHandoff(
  handoffs: Handoff[],
  { id, branch, seen }: { id: string | undefined; branch: string | null; seen: string[] },
): { chosen: Handoff | undefined; waiting: Handoff[] } {
  const replaced = new Set(handoffs.map(({ replaces, branch }) => `${replaces} ${branch}`));
  const live = handoffs.filter(({ commit, branch }) => !replaced.has(`${commit} ${branch}`));
  const unseen = live.filter(({ commit }) => !seen.includes(commit));
  const onBranch = (one: Handoff) => one.branch === branch;
  const continuesOurs = ({ replaces }: Handoff) =>
    replaces !== undefined && replaces === seen.at(-1);
  const byId = (one: Handoff) => one.commit.startsWith(id!.toLowerCase());
  const choices = id !== undefined
    ? [handoffs.filter(byId), live.filter((one) => one.branch === id)]
    : [
      unseen.filter(onBranch),
      unseen.filter(continuesOurs),
      live.filter(onBranch).slice(0, 1),
      unseen,
      live.slice(0, 1),
    ];
  const [chosen, ...rivals] = choices.find((choice) => choice.length > 0) ?? [];
  if (rivals.length > 0 || (id !== undefined && !chosen)) {
    const cause = chosen ? "several are waiting" : `none has the id ${id}`;
    const listed = (chosen ? [chosen, ...rivals] : live).map((one) =>
      `\n  ${describeHandoff(one)}`
    );
    throw new Failure(`Cannot choose a handoff: ${cause}${listed.join("")}`, {
      hint: "Run `specweave pickup ID`",
    });
  }
  return { chosen, waiting: unseen.filter((one) => one !== chosen) };
}

/** One line: id, branch, sender, age and reason. */
export function describeHandoff(
  { commit, branch, by, at, reason }: Pick<Handoff, "commit" | "branch" | "by" | "at" | "reason">,
): string {
  return oneLine(
    `${commit.slice(0, 7)} ${branch ?? "(detached)"} from ${by}, ${formatAge(at)}${
      reason ? `: ${reason}` : ""
    }`,
    160,
  );
}
