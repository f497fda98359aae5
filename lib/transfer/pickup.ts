import { checkpointAt } from "../history/checkpoint.ts";
import { describe } from "../history/describe.ts";
import { type Context, WorktreeHistory } from "../history/worktree_history.ts";
import { lockLedger } from "../frameworks/specweave/shared_ledger.ts";
import { type Receipt, receiptOf } from "../history/receipt.ts";
import { worktreeOf } from "../git/find_worktree.ts";
import type { Git } from "../git/git.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { Preview } from "../restore/preview.ts";
import type { Step } from "../snapshot/step.ts";
import { currentAgent } from "../tools/agent.ts";
import { loadBoard } from "../frameworks/specweave/board.ts";
import { describeProject } from "../frameworks/specweave/describe.ts";
import { appendEvents, timeAfter } from "../frameworks/specweave/ledger.ts";
import {
  candidateIncrements,
  findProject,
  listIncrements,
} from "../frameworks/specweave/project.ts";
import { sessionEvents } from "../frameworks/specweave/task_actions.ts";
import { Failure } from "../system/failure.ts";
import { canonical } from "../system/files.ts";
import { lockNamed } from "../store/named_lock.ts";
import { printable } from "../system/text.ts";
import { applyHandoff } from "./apply_handoff.ts";
import { chooseRemote, quarantine, type Route } from "./choose_remote.ts";
import { chooseHandoff, fetchHandoffs } from "./fetch_handoffs.ts";
import type { Handoff } from "./handoff_commit.ts";
import { readTransfers } from "./transfer_record.ts";

/** Options of {@linkcode pickup}. */
export interface PickupOptions extends Route {
  /** The start of a handoff's commit id, or its branch. */
  id?: string | undefined;
  /** Only read the document. */
  noApply?: boolean | undefined;
}

/** A handoff on the remote. Its texts come from the sender. */
export interface HandoffSummary {
  commit: string;
  branch: string | null;
  by: string;
  at: string;
  reason?: string | undefined;
}

/** What a pickup found and did. */
export interface PickupResult {
  /** `already`: this checkout made or took it before. `local`: it was never pushed. */
  status: "applied" | "already" | "shown" | "local" | "none";
  handoff: HandoffSummary | null;
  document: string | null;
  changes: Preview | null;
  /** The checkpoint that undoes it. */
  undoId: string | null;
  /** Other handoffs that this checkout has not taken. */
  waiting: HandoffSummary[];
  /** The SpecWeave project's progress, claims and next task, as they stand now. */
  project: string[];
  /** A local checkpoint that is newer than the handoff. It is never applied. */
  newerCheckpoint: Receipt | null;
}

type Outcome = Omit<PickupResult, "project" | "newerCheckpoint">;

const NOTHING: Outcome = {
  status: "none",
  handoff: null,
  document: null,
  changes: null,
  undoId: null,
  waiting: [],
};

/** Fetches a handoff and applies it to a clean checkout. A refusal changes nothing. */
export async function pickup(context: Context, options: PickupOptions): Promise<PickupResult> {
  const directory = canonical(context.directory);
  const root = worktreeOf(directory);
  using _alone = await lockNamed(root);
  using history = await WorktreeHistory.open(context, { worktree: root });
  const repository = await openRepository(root, context.signal);
  let outcome = repository
    ? await takeFromRemote(context, { repository, history, options })
    : NOTHING;
  const local = history.steps({ holding: `"trigger":"handoff"` }).find(({ trigger }) =>
    trigger === "handoff"
  );
  const isNewer = ({ at }: Step) => Date.parse(at) > Date.parse(outcome.handoff?.at ?? "0");
  if (local && isNewer(local) && !options.id && ["none", "already"].includes(outcome.status)) {
    const { document } = await describe(checkpointAt(history.journal!, local), {
      history,
      step: local,
    });
    outcome = { ...outcome, status: "local", handoff: null, document };
  }
  const latest = history.steps().find(({ session, files, unpushed }) =>
    session !== "safety" && files + unpushed > 0
  );
  const checkpoint = latest && checkpointAt(history.journal!, latest);
  return {
    ...outcome,
    project: await Promise.try(() => describeProject(directory).lines).catch(ignoreFailure),
    newerCheckpoint: checkpoint && checkpoint.first.id !== local?.id && isNewer(checkpoint.first)
      ? receiptOf(checkpoint)
      : null,
  };
}

async function takeFromRemote(
  context: Context,
  { repository, history, options }: {
    repository: Repository;
    history: WorktreeHistory;
    options: PickupOptions;
  },
): Promise<Outcome> {
  const { format, commonDir, branch } = repository;
  const { transaction } = history;
  const { folder: fetched, env } = quarantine(repository, transaction);
  const remote = await chooseRemote(repository, { ...options, env });
  const reader = transaction.reader(format, [`${commonDir}/objects`, fetched]).with({
    env: { GIT_SHALLOW_FILE: `${commonDir}/shallow` },
  });
  const handoffs = remote ? await fetchHandoffs(remote, { ref: options.ref, reader }) : [];
  const seen = readTransfers(repository).commits;
  const { chosen, waiting } = chooseHandoff(handoffs, { id: options.id, branch, seen });
  if (!chosen) return NOTHING;
  const document = printable(chosen.document ?? await specWeaveDocument(chosen, reader));
  const shown = {
    ...NOTHING,
    handoff: summaryOf(chosen),
    document,
    waiting: waiting.map(summaryOf),
  };
  if (options.noApply) return { ...shown, status: "shown" };
  const arrival = { repository, remote: remote!, history, fetched, reader };
  // Asked for by id, a known handoff is applied again to a clean checkout, as after an undo.
  if (seen.includes(chosen.commit) && !(options.id && await isClean(repository))) {
    return { ...shown, status: "already" };
  }
  const applied = await applyHandoff(context, { handoff: chosen, arrival });
  await notePickup(chosen, canonical(context.directory)).catch(ignoreFailure);
  return { ...shown, ...applied, status: "applied" };
}

async function isClean({ git }: Repository): Promise<boolean> {
  const edits = await git.records([
    "status",
    "--porcelain",
    "-z",
    "--untracked-files=all",
    "--ignore-submodules=all",
  ]);
  return edits.every((edit) => edit.includes(".specweave/increments/"));
}

/** SpecWeave keeps its document among the files. */
async function specWeaveDocument(
  { commit, increment, by, at, reason }: Handoff,
  reader: Git,
): Promise<string> {
  const folder = `.specweave/increments/${increment}`;
  for (
    const path of [
      `${folder}/handoff.auto.md`,
      `${folder}/handoff.md`,
      ".handoff/HANDOFF.md",
      "HANDOFF.md",
    ]
  ) {
    const text = await reader.text(["cat-file", "blob", `${commit}:${printable(path)}`], {
      accept: [128],
    });
    if (text) return `${text}\n`;
  }
  return `# Handoff from ${by}\n\nHanded off ${at}${
    reason ? `: ${reason}` : ""
  }. It came without a document.\n`;
}

async function notePickup(
  { increment: named, by, commit }: Handoff,
  directory: string,
): Promise<void> {
  const project = findProject(directory);
  const [only, second] = project ? candidateIncrements(project) : [];
  const increment = (project && listIncrements(project).find(({ id }) => id === named)) ??
    (second ? undefined : only);
  if (!project || !increment) return;
  using _alone = await lockLedger(increment);
  const board = loadBoard(increment, { project });
  const agent = currentAgent();
  const at = timeAfter(board.events.filter(({ e }) => e === "handoff"));
  const note = `from ${by}, snapshot ${commit.slice(0, 7)}`;
  appendEvents(increment, [...sessionEvents(board, { agent, at }), {
    t: "*",
    e: "pickup",
    by: agent.id,
    at,
    note,
  }]);
}

/** The work has arrived; a project whose files cannot be read must not make that look like a failure. */
function ignoreFailure(error: unknown): string[] {
  if (!(error instanceof Failure)) throw error;
  return [error.message];
}

function summaryOf({ commit, branch, by, at, reason }: Handoff): HandoffSummary {
  return { commit, branch, by, at, reason };
}
