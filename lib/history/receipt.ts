import { displaySkips, type Skip } from "../snapshot/snapshot.ts";
import type { Step, Trigger } from "../snapshot/step.ts";
import type { ReceiptFiles } from "../store/receipt_files.ts";
import { oneLine } from "../system/text.ts";
import type { Checkpoint } from "./checkpoint.ts";

/** What is known about a checkpoint without opening it. The first six fields are SpecWeave's. */
export interface Receipt {
  /** Of this format. */
  version: 1;
  /** A tool's session, or `manual`, `safety` or `handoff`. */
  sessionId: string;
  /** The worktree. */
  cwd: string;
  /** As an ISO time. */
  savedAt: string;
  /** The document, where it has been written out; `show` does that. */
  docPath: string | null;
  /** The patch from `head` to the saved files, likewise. */
  diffPath: string | null;
  /** Ten hex digits. */
  id: string;
  /** Grows with every save of a worktree, even when the clock jumps back. */
  order: number;
  /** Why it was saved. */
  trigger: Trigger;
  /** Saved at a session's start, so it does not use up the throttle. */
  baseline: boolean;
  /** The coding tool's name. */
  tool: string | null;
  /** The note, or else the request of its turn; redacted, on one line. */
  request: string | null;
  /** Every note that it was given. */
  notes: string[];
  /** Of the top repository. */
  branch: string | null;
  /** Of the top repository. */
  head: string | null;
  /** Paths with uncommitted changes, staged or not. */
  files: number;
  /** The lines that those add. */
  added: number;
  /** The lines that they remove. */
  removed: number;
  /** Commits that no remote branch had. */
  unpushed: number;
  /** Equal for checkpoints of the same state. */
  fingerprint: string;
  /** What was not saved. */
  skipped: Skip[];
  /** What was lost on the way from the checkpoint before, in a few words. */
  lost?: string | undefined;
  /** The active increment of a SpecWeave project. */
  incrementId?: string | undefined;
}

const MAX_REQUEST_LENGTH = 200;

/** A checkpoint's receipt, as of its first step unless another is given. */
export function receiptOf(
  { journal, first, steps }: Checkpoint,
  { step = first, files }: { step?: Step; files?: ReceiptFiles | undefined } = {},
): Receipt {
  const request = step.request ?? step.change?.request;
  const [added = 0, removed = 0] = first.lines ?? [];
  return {
    version: 1,
    sessionId: step.session,
    cwd: journal.worktree,
    savedAt: step.at,
    docPath: files?.docPath ?? null,
    diffPath: files?.diffPath ?? null,
    id: step.id,
    order: step.order,
    trigger: step.trigger,
    baseline: step.trigger === "session-start",
    tool: step.tool ?? null,
    request: request ? oneLine(request, MAX_REQUEST_LENGTH) : null,
    notes: notesOf(steps),
    branch: step.branch,
    head: step.head,
    files: step.files,
    added,
    removed,
    unpushed: step.unpushed,
    fingerprint: step.snapshot,
    skipped: displaySkips(step.skipped ?? []),
    lost: first.change?.lost,
    incrementId: steps.findLast(({ notes }) => notes)?.incrementId,
  };
}

/** What the user, or one of our commands, wrote on some steps. */
export function notesOf(steps: Step[]): string[] {
  return steps.flatMap(({ trigger, request }) =>
    request && ["manual", "safety"].includes(trigger) ? request : []
  );
}
