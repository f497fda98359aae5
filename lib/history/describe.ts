// A checkpoint's document and patch are made when they are wanted, from its snapshot and its notes.
import type { ChangeSummary } from "../document/changes.ts";
import { renderCheckpointDocument } from "../document/checkpoint_document.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Notes, SessionNotes, Step } from "../snapshot/step.ts";
import { fileDifferences, type LineCounts, type Patch } from "../store/patch.ts";
import { readSnapshot, tryReadJson } from "../store/read_stored.ts";
import { isUnwritable } from "../system/files.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { countLines, patchOf } from "./compare.ts";
import { notesOf } from "./receipt.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** A checkpoint, worked out for reading. */
export interface Description {
  /** The step that it is told from. */
  step: Step;
  changes: ChangeSummary;
  notes: Notes;
  document: string;
}

/** A description that is under way. Its patch can be read while git is still counting the lines. */
export interface Describing {
  step: Step;
  /** From the top repository's HEAD to its saved files. */
  patch(): Promise<Patch>;
  description: Promise<Description>;
}

/** How far back a session's last notes are looked for. */
const MOST_SEARCHED = 5000;

/** Describes a checkpoint, as of one of its steps or else of the most telling. */
export function describe(
  checkpoint: Checkpoint,
  { history, step = tellingStep(checkpoint.steps), amend = (notes) => notes }: {
    history: WorktreeHistory;
    step?: Step;
    amend?: (notes: Notes) => Notes | Promise<Notes>;
  },
): Describing {
  const snapshot = readSnapshot(history.transaction, step);
  let prepared: Promise<Patch> | undefined;
  const patch = () =>
    prepared ??= snapshot.then(({ repositories: [top] }) =>
      patchOf(fileDifferences(top), { part: top, history })
    );
  const about = { step, worktree: checkpoint.journal.worktree, remarks: notesOf(checkpoint.steps) };
  const description = Promise.all([
    snapshot.then((read) => summariseChanges(read, { history, patch })),
    notesAt(step, { checkpoint, history }).then(amend),
  ]).then(([changes, notes]) => {
    const document = notes.document ?? renderCheckpointDocument(about, { changes, notes });
    return { step, changes, notes, document };
  });
  // A caller that has failed for another reason never asks for it.
  description.catch(() => {});
  return { step, patch, description };
}

/** A snapshot with its line counts. On a full disk there are none. */
export async function summariseChanges(
  snapshot: Snapshot,
  { history, patch }: { history: WorktreeHistory; patch?: () => Promise<Patch> },
): Promise<ChangeSummary> {
  const lines: LineCounts = new Map();
  try {
    for (const part of snapshot.repositories) {
      const counts = part.prefix === "" && patch
        ? (await patch()).countLines()
        : countLines(fileDifferences(part), { part, history });
      for (const [path, count] of await counts) lines.set(part.prefix + path, count);
    }
  } catch (error) {
    if (!isUnwritable(error)) throw error;
  }
  return { snapshot, lines };
}

/** A session that opens or closes on a saved state says nothing new about why it was saved. */
export function tellingStep(steps: Step[]): Step {
  const noted = steps.filter(({ notes }) => notes);
  return noted.findLast(({ trigger }) => !trigger.startsWith("session-")) ?? noted.at(-1) ??
    steps[0]!;
}

/** A step's own notes, or else its session's last, with the requests that were made since. */
export async function notesAt(
  step: Step,
  { checkpoint: { journal }, history }: {
    checkpoint: Pick<Checkpoint, "journal">;
    history: WorktreeHistory;
  },
): Promise<Notes> {
  const read = async ({ notes }: Step) =>
    await tryReadJson<Notes>(history.transaction, notes) ?? {};
  if (step.notes || !step.tool) return await read(step);
  const requests: string[] = [];
  let notes: Notes = {};
  for (const earlier of journal.log.newestFirst({ from: step.order }).take(MOST_SEARCHED)) {
    if (earlier.session !== step.session) continue;
    if (earlier.trigger === "prompt" && earlier.request && !earlier.subagent) {
      requests.unshift(earlier.request);
    }
    if (!earlier.notes) continue;
    notes = await read(earlier);
    break;
  }
  const known: SessionNotes = notes.conversation ??
    { tool: step.tool, requests: [], todos: [], moreTodos: 0 };
  const [opening, ...later] = [...known.requests, ...requests];
  return {
    ...notes,
    document: undefined,
    conversation: { ...known, requests: [opening ?? [], later.slice(-2)].flat() },
  };
}
