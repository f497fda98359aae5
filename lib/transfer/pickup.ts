import { latestOf, listCheckpoints } from "../history/history.ts";
import { pruneIfDue } from "../history/prune.ts";
import type { Receipt } from "../history/receipt.ts";
import { worktreeOf } from "../git/find_worktree.ts";
import type { Git } from "../git/git.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { Preview } from "../restore/preview.ts";
import { Workbench } from "../store/workbench.ts";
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
import { canonical, readText } from "../system/files.ts";
import { lockNamed } from "../store/named_lock.ts";
import { printable } from "../system/text.ts";
import { applyHandoff } from "./apply_handoff.ts";
import { chooseRemote, quarantine, type Route } from "./choose_remote.ts";
import { chooseHandoff, fetchHandoffs } from "./fetch_handoffs.ts";
import type { Handoff } from "./handoff_commit.ts";
import { readTransfers } from "./transfer_record.ts";

/** Options of {@linkcode pickup}. */
export interface PickupOptions extends Route {
  /** Any folder of the worktree. */
  directory: string;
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
export async function pickup(options: PickupOptions): Promise<PickupResult> {
  const root = worktreeOf(options.directory);
  const directory = canonical(options.directory);
  const repository = await openRepository(root);
  let outcome = repository ? await takeFromRemote(repository, { ...options, directory }) : NOTHING;
  const receipts = listCheckpoints(root);
  const local = receipts.find(({ trigger }) => trigger === "handoff");
  const isNewer = ({ savedAt }: Receipt) =>
    Date.parse(savedAt) > Date.parse(outcome.handoff?.at ?? "0");
  if (local && isNewer(local) && !options.id && ["none", "already"].includes(outcome.status)) {
    outcome = {
      ...outcome,
      status: "local",
      handoff: null,
      document: readText(local.docPath) ?? null,
    };
  }
  const latest = latestOf(receipts);
  if (outcome.undoId) await pruneIfDue();
  return {
    ...outcome,
    project: await Promise.try(() => describeProject(directory).lines).catch(ignoreFailure),
    newerCheckpoint: latest && latest.trigger !== "handoff" && isNewer(latest) ? latest : null,
  };
}

async function takeFromRemote(repository: Repository, options: PickupOptions): Promise<Outcome> {
  const { root, format, commonDir, branch } = repository;
  using _alone = await lockNamed(root);
  using bench = await Workbench.open();
  const { folder: fetched, env } = quarantine(repository, bench);
  const remote = await chooseRemote(repository, { ...options, env });
  const reader = bench.reader(format, [`${commonDir}/objects`, fetched]).with({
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
  const arrival = { repository, remote: remote!, bench, fetched, reader };
  // Asked for by id, a known handoff is applied again to a clean checkout, as after an undo.
  if (seen.includes(chosen.commit) && !(options.id && await isClean(repository))) {
    return { ...shown, status: "already" };
  }
  const applied = await applyHandoff(chosen, arrival);
  await notePickup(chosen, options.directory).catch(ignoreFailure);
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
  using _alone = await lockNamed(increment.folder);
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
