import { resolve } from "node:path";
import { describeCapture } from "../history/describe.ts";
import { listCheckpoints } from "../history/history.ts";
import { identify } from "../store/identity.ts";
import { tryReadManifest } from "../history/manifest.ts";
import { pruneIfDue } from "../history/prune.ts";
import type { Receipt } from "../history/receipt.ts";
import { recordCheckpoint } from "../history/record.ts";
import { readContext } from "../document/context.ts";
import {
  type HandoffNotes,
  noteSections,
  redactNotes,
  renderHandoffDocument,
} from "../document/handoff_document.ts";
import { refreshNotes } from "../document/read_session.ts";
import type { SessionNotes } from "../document/session_notes.ts";
import { worktreeOf } from "../git/find_worktree.ts";
import { displayPath, outside, outsideAll, pathsIn } from "../git/git_path.ts";
import { type Capture, capture } from "../capture/capture.ts";
import { readLimits } from "../store/limits.ts";
import { allChanges, displaySkips } from "../snapshot/snapshot.ts";
import { Workbench } from "../store/workbench.ts";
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
  /** Any folder of the worktree. */
  directory: string;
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
export async function handoff(options: HandoffOptions): Promise<HandoffResult> {
  const result = await handOver(worktreeOf(options.directory), options);
  if (!options.dryRun) await pruneIfDue();
  return result;
}

async function handOver(root: string, options: HandoffOptions): Promise<HandoffResult> {
  const { dryRun, keepClaims = false } = options;
  const directory = canonical(options.directory);
  using _alone = await lockNamed(root);
  using bench = await Workbench.open();
  const captured = await capture(root, { bench, limits: readLimits().limits, runFilters: true });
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
  const latestSession = listCheckpoints(root)
    .find(({ tool, sessionId }) => tool && sessionId === (agent.session ?? sessionId));
  const session = await notesOf(latestSession);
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
    changes: await (await describeCapture({ ...captured, snapshot: selection.snapshot }, bench))
      .summarise(),
    context: await readContext(
      directory,
      new Map([...claims.events].map(([{ id }, events]) => [id, events])),
    ),
    session: options.withConversation ? session : undefined,
  });
  const checkpoint = dryRun ? null : await recordCheckpoint(captured, {
    bench,
    identity: await identify(root, "handoff"),
    trigger: "handoff",
    session: session && { ...session, tool: undefined },
    directory,
    sections: noteSections(notes),
  });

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
      bench,
      appends,
      message,
    })
    : null;
  for (const [increment, events] of dryRun ? [] : claims.events) {
    using _ledger = await lockNamed(increment.folder);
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

async function notesOf(receipt: Receipt | undefined): Promise<SessionNotes | undefined> {
  const saved = receipt && (await tryReadManifest(receipt))?.session;
  return saved && await refreshNotes(saved, receipt);
}

/** A path that matches nothing is refused: the file that was meant would be pushed. */
function excludedPaths({ root, snapshot }: Capture, { directory, exclude = [] }: HandoffOptions) {
  const changed = allChanges(snapshot).map(([path]) => path);
  return exclude.map((typed) => {
    const absolute = resolve(directory, typed);
    const [path] = absolute === root ? [""] : pathsIn(root, [absolute]);
    if (path !== undefined && (exists(absolute) || !changed.every(outsideAll([path])))) return path;
    throw new Failure(`Cannot exclude ${typed}: the worktree has no such file or folder`, {
      exitCode: 2,
      hint: "Check the spelling; patterns are not expanded",
    });
  });
}
