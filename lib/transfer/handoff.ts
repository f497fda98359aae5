import { notesLine, redactNotes, renderHandoffDocument } from "../document/handoff_document.ts";
import { worktreeOf } from "../git/find_worktree.ts";
import { displayPath, outside, pathsIn } from "../git/git_path.ts";
import { lockWorktree } from "../history/change_checkout.ts";
import { summariseChanges } from "../history/describe.ts";
import { capturePresent } from "../history/present.ts";
import { WorktreeHistory } from "../history/worktree_history.ts";
import { displaySkips } from "../snapshot/snapshot.ts";
import { canonical } from "../system/files.ts";
import { currentAgent } from "../tools/agent.ts";
import { chooseRemote } from "./choose_remote.ts";
import type { TransferContext } from "./frameworks.ts";
import type { HandoffOptions, HandoffResult } from "./handoff_types.ts";
import { publish } from "./publish.ts";
import { allowing } from "./refuse_suspects.ts";
import { requireWritable } from "./require_writable.ts";
import { conversationOf, latestSessionStep, saveHandoff } from "./save_handoff.ts";
import { selectEdits } from "./select_edits.ts";
import { warnInstead } from "./warn_instead.ts";

const INSTEAD = "--dry-run only shows the document";

/** Saves a checkpoint, pushes the work, and only then releases the caller's claims. */
export async function handoff(
  context: TransferContext,
  options: HandoffOptions,
): Promise<HandoffResult> {
  const { store, frameworks } = context;
  const { dryRun, noPush, withConversation, keepClaims: keep = false } = options;
  const directory = canonical(context.directory);
  const root = worktreeOf(directory);
  using _alone = await lockWorktree(context, root);
  const create = !dryRun && store.isWritable;
  using history = await WorktreeHistory.open(context, { worktree: root, create });
  const present = await capturePresent(history, { runFilters: true, automatic: false });
  const repository = present.captured.repositories.get("");
  const remote = repository && !noPush ? await chooseRemote(repository, options) : undefined;
  if (!dryRun) {
    requireWritable("hand off", { store, repository: remote && repository, instead: INSTEAD });
  }
  const warnings: string[] = [];
  const plan = remote && await warnInstead(warnings, () => frameworks.planFiles(directory));
  const selection = selectEdits(present.captured, { directory, exclude: options.exclude, plan });

  const agent = currentAgent();
  const notes = await redactNotes(options);
  const conversation = await conversationOf(history, agent);
  const latestSession = latestSessionStep(history, agent);
  const release = await frameworks.planRelease(directory, { agent, latestSession, keep, notes });
  const at = new Date().toISOString();
  const ignored = selection.ignored.map(displayPath);
  const changes = await summariseChanges(selection.snapshot, { history });
  const checkpoint = dryRun
    ? null
    : await saveHandoff({ ...context, directory }, { history, present, at, notes, conversation });
  const document = renderHandoffDocument({
    by: agent.id,
    at,
    notes,
    changes,
    ignored,
    context: release.sections,
    session: withConversation ? conversation : undefined,
  });
  const travels = outside(selection.behind.map(({ path }) => path));
  const unpushed = selection.snapshot.repositories[0].history?.unpushed ?? 0;
  const push = remote && await publish(selection, {
    ref: options.ref,
    dryRun,
    isAllowed: options.allowSecrets ? "all" : allowing(options.allow ?? [], { root, directory }),
    repository: repository!,
    remote,
    transaction: history.transaction,
    appends: new Map(
      release.appends.entries().flatMap(([file, text]) =>
        pathsIn(root, [file]).filter(travels).map((path) => [path, text] as const)
      ),
    ),
    message: {
      by: agent.id,
      // Not before the checkpoint, which would then pass for a newer, local handoff.
      at: checkpoint?.savedAt ?? at,
      branch: repository!.branch,
      increment: release.incrementId,
      reason: notesLine(notes),
      unpushed,
      document,
    },
  });
  if (!dryRun) await release.record();
  return {
    push: push ?? null,
    checkpoint,
    document,
    hasConversation: Boolean(
      withConversation && (conversation?.reply || conversation?.requests.length),
    ),
    files: selection.travelling.map(({ path }) => displayPath(path)),
    planFiles: [...selection.plan.keys()],
    unpushed,
    stayedBehind: displaySkips(selection.behind),
    ignored,
    released: release.released,
    claimsLeft: release.left,
    incrementId: release.incrementId ?? null,
    warnings,
  };
}
