import { worktreeOf } from "../git/find_worktree.ts";
import { publishSave } from "../history/publish_step.ts";
import { saveNow } from "../history/save.ts";
import { showCheckpoint } from "../history/show.ts";
import { lastWorkingStep } from "../history/working_session.ts";
import { WorktreeHistory } from "../history/worktree_history.ts";
import { Scratch } from "../store/scratch.ts";
import { makePrivateFolder } from "../system/files.ts";
import { printable } from "../system/text.ts";
import { findStartable, startTool } from "../tools/start_tool.ts";
import type { TransferContext } from "./frameworks.ts";
import { localDocument } from "./local_document.ts";
import { requireWritable } from "./require_writable.ts";
import { warnInstead } from "./warn_instead.ts";

/** Which tool carries on, and from what. */
export interface ContinueOptions {
  /** Such as `claude` or `codex`. */
  tool: string;
  /** Further arguments for it. */
  args?: string[] | undefined;
  /** The document of a handoff that was picked up. No session's claims pass with it. */
  document?: string | undefined;
  /** Called just before the tool takes the terminal. */
  onStart?: ((switched: Switched) => void) | undefined;
}

/** What was done before the tool started. */
export interface Switched {
  /** The checkpoint that holds the worktree as the tool finds it. */
  checkpointId: string;
  /** The ids of the tasks that are now the tool's. */
  passed: string[];
  /** What went wrong without stopping the switch. */
  warnings: string[];
}

const LEAD = "Carry on with the work described below. Its files are already in place: " +
  "look at them before you change anything, and do not restore or pick up again.";

/** The first prompt that the next tool would get. It saves only if nothing describes the work yet. */
export async function continuePrompt(context: TransferContext): Promise<string> {
  const { document } = await lastWork(context);
  if (document) return promptFor(document);
  const id = context.store.isWritable ? await save(context) : "latest";
  return promptFor((await showCheckpoint(context, id)).document);
}

/** Saves, passes the last session's claims to a tool, runs it on this terminal, and gives its exit code. */
export async function continueIn(
  context: TransferContext,
  { tool, args = [], document: given, onStart }: ContinueOptions,
): Promise<number> {
  const { store, frameworks, directory } = context;
  findStartable(tool);
  requireWritable(`continue in ${tool}`, { store, instead: "--print only prints the prompt" });
  const { document = given, from } = given === undefined ? await lastWork(context) : {};
  const checkpointId = await save(context);
  const prompt = promptFor(document ?? (await showCheckpoint(context, checkpointId)).document);
  const warnings: string[] = [];
  const passed = from &&
    await warnInstead(warnings, () => frameworks.passClaims(directory, { from, to: tool }));

  // Not a transaction, which would keep the store from being tidied for as long as the tool runs.
  using scratch = new Scratch(store, { pools: [] });
  const folder = scratch.temporaryPath();
  makePrivateFolder(folder);
  const promptFile = `${folder}/prompt.md`;
  Deno.writeTextFileSync(promptFile, prompt, { mode: 0o600 });
  onStart?.({ checkpointId, passed: passed ?? [], warnings });
  return await startTool(tool, { prompt, promptFile, directory, args });
}

async function save(context: TransferContext): Promise<string> {
  return (await publishSave(context, await saveNow(context, undefined))).id;
}

async function lastWork(
  context: TransferContext,
): Promise<{ document?: string | undefined; from?: { tool: string; sessionId: string } }> {
  using history = await WorktreeHistory.open(context, { worktree: worktreeOf(context.directory) });
  const step = await lastWorkingStep(history);
  return {
    document: (await localDocument(history))?.document,
    ...step?.tool && { from: { tool: step.tool, sessionId: step.session } },
  };
}

function promptFor(document: string): string {
  return `${LEAD}\n\n${printable(document)}`;
}
