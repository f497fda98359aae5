import { resolve } from "node:path";
import { notesAt, summariseChanges } from "../history/describe.ts";
import { capturePresent } from "../history/present.ts";
import { attachNotes } from "../history/save.ts";
import { publishStep } from "../history/publish_step.ts";
import type { Receipt } from "../history/receipt.ts";
import { recordPresent } from "../history/record_step.ts";
import { withLatestWords } from "../history/working_session.ts";
import { type Context, WorktreeHistory } from "../history/worktree_history.ts";
import { describe } from "../frameworks/extensions.ts";
import { lockLedger } from "../frameworks/specweave/shared_ledger.ts";
import {
  type HandoffNotes,
  noteSections,
  redactNotes,
  renderHandoffDocument,
} from "../document/handoff_document.ts";

import { worktreeOf } from "../git/find_worktree.ts";
import { displayPath, outside, pathsIn, within } from "../git/git_path.ts";
import type { Capture } from "../capture/capture.ts";

import { allChanges, displaySkips } from "../snapshot/snapshot.ts";

import { currentAgent } from "../tools/agent.ts";
import { appendEvents, appendText, ledgerPath } from "../frameworks/specweave/ledger.ts";
import { Failure } from "../system/failure.ts";
import { canonical, exists } from "../system/files.ts";
import { lockNamed } from "../store/named_lock.ts";
import { oneLine } from "../system/text.ts";
import { chooseRemote, type Route } from "./choose_remote.ts";
import { type Claim, planClaims } from "./claims.ts";
import { publish, type Pushed } from "./publish.ts";
import { selectEdits } from "./select_edits.ts";

/** Options of {@linkcode handoff}. */
export interface HandoffOptions extends HandoffNotes, Route {
  /** Also push the latest session's requests, reply and todos, redacted. */
  withConversation?: boolean | undefined;
  /** Leave the caller's task claims as they are. */
  keepClaims?: boolean | undefined;
  /** Hand off on this machine only. */
  noPush?: boolean | undefined;
  /** Work everything out and change nothing. */
  dryRun?: boolean | undefined;
  /** Files and folders whose edits stay behind, relative to `directory`. */
  exclude?: string[] | undefined;
  /** Push even what looks like a secret. */
  allowSecrets?: boolean | undefined;
}

/** What a handoff did, or in a dry run would do. */
export interface HandoffResult {
  /** `null` for a handoff on this machine only. */
  push: Pushed | null;
  /** The local checkpoint; `null` in a dry run. */
  checkpoint: Receipt | null;
  /** The document that travels. */
  document: string;
  /** Whether the document holds a session's conversation. */
  hasConversation: boolean;
  /** The paths whose edits travel. */
  files: string[];
  unpushed: number;
  stayedBehind: { path: string; reason: string }[];
  released: Claim[];
  claimsLeft: Claim[];
  incrementId: string | null;
}

/** Saves a checkpoint, pushes the work, and only then releases the caller's claims. */
export async function handoff(context: Context, options: HandoffOptions): Promise<HandoffResult> {
  const { dryRun, keepClaims = false } = options;
  const directory = canonical(context.directory);
  const root = worktreeOf(directory);
  using _alone = await lockNamed(root);
  using history = await WorktreeHistory.open(context, { worktree: root, create: !dryRun });
  const { transaction } = history;
  const present = await capturePresent(history, { runFilters: true, automatic: false });
  const { captured } = present;
  const repository = captured.repositories.get("");
  const remote = repository && !options.noPush
    ? await chooseRemote(repository, options)
    : undefined;
  const selection = selectEdits(
    captured.snapshot,
    excludedPaths(captured, { ...options, directory }),
  );

  const agent = currentAgent();
  const notes = await redactNotes(options);
  // A caller that has a session must never push a parallel one's conversation.
  const latestSession = history.steps().find(({ tool, session }) =>
    tool && session === (agent.session ?? session)
  );
  const session = latestSession &&
    (await withLatestWords(
      await notesAt(latestSession, { checkpoint: { journal: history.journal! }, history }),
      latestSession,
    )).conversation;
  const note = [notes.reason, notes.next && `next: ${oneLine(notes.next, 300)}`].filter(Boolean)
    .join(" · ");
  const claims = planClaims(directory, {
    agent,
    latestSession,
    keep: keepClaims,
    note: note || undefined,
  });
  const at = new Date().toISOString();
  const document = renderHandoffDocument({
    by: agent.id,
    at,
    notes,
    changes: await summariseChanges(selection.snapshot, { history }),
    context: (await describe(
      directory,
      new Map([...claims.events].map(([{ id }, events]) => [id, events])),
    )).context ?? [],
    session: options.withConversation ? session : undefined,
  });
  const save = async () => {
    let step;
    {
      using _saving = await history.journal!.lockSaving(() => false);
      step = await recordPresent(history, {
        present,
        event: { trigger: "handoff", session: "handoff", at },
      });
    }
    const words = {
      ...await describe(directory),
      conversation: session,
      directory,
      opening: noteSections(notes),
    };
    return await publishStep(history, await attachNotes(history, { step, notes: words }));
  };
  const checkpoint = dryRun ? null : await save();
  const travels = outside(selection.behind.map(({ path }) => path));
  const appends = new Map(
    [...claims.events].flatMap(([increment, events]) =>
      pathsIn(root, [ledgerPath(increment)]).filter(travels).map((path) =>
        [path, appendText(increment, events)] as const
      )
    ),
  );
  // Not before the checkpoint, which would then pass for a newer, local handoff.
  const message = {
    by: agent.id,
    at: checkpoint?.savedAt ?? at,
    branch: repository?.branch ?? null,
    increment: claims.incrementId,
    reason: notes.reason,
    document,
  };
  const push = remote
    ? await publish(selection, {
      ...options,
      repository: repository!,
      remote,
      transaction,
      appends,
      message,
    })
    : null;
  for (const [increment, events] of dryRun ? [] : claims.events) {
    using _ledger = await lockLedger(increment);
    appendEvents(increment, events);
  }
  return {
    push,
    checkpoint,
    document,
    hasConversation: Boolean(
      options.withConversation && (session?.reply || session?.requests.length),
    ),
    files: selection.travelling.map(({ path }) => displayPath(path)),
    unpushed: captured.snapshot.repositories[0].history?.unpushed ?? 0,
    stayedBehind: displaySkips(selection.behind),
    released: claims.released,
    claimsLeft: claims.left,
    incrementId: claims.incrementId ?? null,
  };
}

/** A path that matches nothing is refused: the file that was meant would be pushed. */
function excludedPaths(
  { root, snapshot }: Capture,
  { directory, exclude = [] }: HandoffOptions & { directory: string },
) {
  const changed = allChanges(snapshot).map(([path]) => path);
  return exclude.map((typed) => {
    const absolute = resolve(directory, typed);
    const [path] = absolute === root ? [""] : pathsIn(root, [absolute]);
    if (path !== undefined && (exists(absolute) || changed.some(within([path])))) return path;
    throw new Failure(`Cannot exclude ${typed}: the worktree has no such file or folder`, {
      exitCode: 2,
      hint: "Check the spelling; patterns are not expanded",
    });
  });
}
