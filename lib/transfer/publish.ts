import type { GitPath } from "../git/git_path.ts";
import { describeObjects, readRefs } from "../git/objects.ts";
import { copyObjects } from "../git/range.ts";
import type { Remote } from "../git/remote.ts";
import type { Repository } from "../git/repository.ts";
import type { Transaction } from "../store/transaction.ts";
import { Failure } from "../system/failure.ts";
import { buildCommit } from "./build_commit.ts";
import { quarantine } from "./choose_remote.ts";
import type { HandoffMessage } from "./handoff_commit.ts";
import { movePointer, pushHandoff } from "./push.ts";
import { scanOutgoing, type Suspect } from "./scan_outgoing.ts";
import type { Selection } from "./select_edits.ts";
import { editKey, readTransfers, recordTransfer } from "./transfer_record.ts";

/** Where a handoff went, or in a dry run would most likely go. */
export interface Pushed {
  remote: string;
  /** The branch on the remote. */
  ref: string;
  commit: string;
  /** Whether `specweave-handoff` points to it. */
  pointer: boolean;
}

interface Options {
  repository: Repository;
  remote: Remote;
  transaction: Transaction;
  appends: Map<GitPath, string>;
  message: Omit<HandoffMessage, "staged" | "intentToAdd">;
  ref?: string | undefined;
  dryRun?: boolean | undefined;
  allowSecrets?: boolean | undefined;
}

/** Builds the handoff's commit, checks it for secrets, and pushes it. */
export async function publish(
  { travelling, behind }: Selection,
  options: Options,
): Promise<Pushed> {
  const { repository, remote, transaction, ref, dryRun } = options;
  const { head, branch } = repository;
  const wanted = ref ?? `wip/${branch ?? "detached"}`;
  if (wanted === branch) {
    throw new Failure(`Cannot hand off to ${wanted}: that is your own branch`, {
      exitCode: 2,
      hint: "Give --ref another name",
    });
  }
  const { commits: ours, last } = readTransfers(repository);
  const aside = repository.git.with({ env: quarantine(repository, transaction).env });
  const carriesOn = last?.branch === branch || last?.direction === "in";
  const message = { ...options.message, replaces: carriesOn ? last?.commit : undefined };
  const commit = await buildCommit(aside, { ...options, travelling, message });
  const branches = dryRun ? undefined : await orStaysHere(remote.branches(), remote);
  if (!options.allowSecrets) {
    const published = await publishedCommits(repository, { remote, branches });
    refuseSuspects(await scanOutgoing(commit, { git: aside, repository, published }));
  }
  if (!branches) return { remote: remote.name, ref: wanted, commit, pointer: false };

  await copyObjects({ tips: [commit], without: head ? [head] : [] }, {
    from: aside,
    to: repository.git,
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

function refuseSuspects(suspects: Suspect[]): void {
  if (suspects.length === 0) return;
  const lines = suspects.map(({ path, line, kind, commit }) =>
    `\n  ${path.replaceAll("\n", " ")}:${line}: ${kind}${
      commit ? `, in commit ${commit.slice(0, 7)}` : ""
    }`
  );
  const ways = [
    suspects.some(({ commit }) => !commit) && "Remove it or add --exclude PATH",
    suspects.some(({ commit }) => commit) && "Rewrite the commit without it",
  ];
  throw new Failure(
    `Cannot hand off: this looks like a secret, so nothing was pushed${lines.join("")}`,
    {
      hint: `${ways.filter(Boolean).join(". ")}. If it is safe to publish, add --allow-secrets`,
    },
  );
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
