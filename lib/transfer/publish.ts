import { describeObjects, readRefs } from "../git/objects.ts";
import { copyObjects } from "../git/range.ts";
import type { Remote } from "../git/remote.ts";
import type { Repository } from "../git/repository.ts";
import { Failure } from "../system/failure.ts";
import { buildCommit, type CommitOptions } from "./build_commit.ts";
import { quarantine } from "./choose_remote.ts";
import type { Pushed } from "./handoff_types.ts";
import { movePointer, pushHandoff } from "./push.ts";
import { refuseExcludedCommits } from "./refuse_excluded.ts";
import { refuseSuspects } from "./refuse_suspects.ts";
import { type IsAllowed, scanOutgoing } from "./scan_outgoing.ts";
import type { Selection } from "./select_edits.ts";
import { editKey, readTransfers, recordTransfer } from "./transfer_record.ts";

interface Options extends Omit<CommitOptions, "travelling" | "plan"> {
  remote: Remote;
  ref: string | undefined;
  dryRun: boolean | undefined;
  /** `all` skips the secret check. */
  isAllowed: IsAllowed | "all";
}

/** Builds the handoff's commit, checks it for secrets, and pushes it. */
export async function publish(
  { travelling, behind, excluded, plan }: Selection,
  options: Options,
): Promise<Pushed> {
  const { repository, remote, transaction, ref, dryRun, isAllowed } = options;
  const { head, branch, format } = repository;
  const wanted = ref ?? `wip/${branch ?? "detached"}`;
  if (wanted === branch) {
    throw new Failure(`Cannot hand off to ${wanted}: that is your own branch`, {
      exitCode: 2,
      hint: "Give --ref another name",
    });
  }
  const { commits: ours, last } = readTransfers(repository);
  const alsoRead = transaction.storedObjects(format);
  const aside = repository.git.with({
    env: quarantine(repository, { transaction, alsoRead }).env,
    // These objects are copied before anything relies on them.
    config: { "core.fsync": "none" },
  });
  const carriesOn = last?.branch === branch || last?.direction === "in";
  const message = { ...options.message, replaces: carriesOn ? last?.commit : undefined };
  const { commit, attached } = await buildCommit(aside, { ...options, travelling, plan, message });
  const branches = dryRun ? undefined : await orStaysHere(remote.branches(), remote);
  if (isAllowed !== "all") {
    const published = await publishedCommits(repository, { remote, branches });
    await refuseExcludedCommits(excluded, { repository, published, isAllowed });
    const tips = attached ? [commit, attached] : [commit];
    refuseSuspects(await scanOutgoing(tips, { git: aside, repository, published, isAllowed }));
  }
  if (!branches) return { remote: remote.name, ref: wanted, commit, pointer: false };

  await copyObjects({ tips: [commit], without: head ? [head] : [] }, {
    from: aside,
    to: repository.git,
    // The store's newest packs are not compressed, and a push would send them as they are.
    recompress: true,
  });
  // Noted first: a push that times out may still have arrived.
  await recordTransfer(repository, { commit });
  const taken = await orStaysHere(pushHandoff(commit, { remote, branches, wanted, ours }), remote);
  const state = { branch, edits: travelling.map(editKey), stayed: behind.map(({ path }) => path) };
  await recordTransfer(repository, { commit, last: { direction: "out", ...state } });
  return {
    remote: remote.name,
    ref: taken,
    commit,
    pointer: ref === undefined && await movePointer(commit, remote),
  };
}

/** The commits known to be on the remote. A tracking ref counts only while its branch is still there. */
async function publishedCommits(
  { git }: Repository,
  { remote, branches }: { remote: Remote; branches: Map<string, string> | undefined },
): Promise<string[]> {
  const prefix = `refs/remotes/${remote.name}/`;
  const tracked = [...await readRefs(git, [prefix])].filter(([ref]) =>
    branches?.has(ref.slice(prefix.length)) ?? true
  );
  const known = await describeObjects(git, branches?.values() ?? []);
  return [...new Set([...tracked.map(([, oid]) => oid), ...known.keys()])];
}

async function orStaysHere<T>(work: Promise<T>, { name }: Remote): Promise<T> {
  try {
    return await work;
  } catch (cause) {
    if (!(cause instanceof Failure)) throw cause;
    throw new Failure(
      `Cannot push the handoff to ${name}: ${cause.message}\nThe work is only on this machine, and your claims are kept`,
      {
        hint: "Try again; if the remote allows only some branches, add --ref NAME",
        cause,
      },
    );
  }
}
