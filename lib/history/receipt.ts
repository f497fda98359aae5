import { dirname } from "node:path";
import * as z from "zod";
import { Skip } from "../snapshot/snapshot.ts";

/** Why a checkpoint was saved. `safety` is the save that precedes a restore or a pickup. */
export type Trigger =
  | "session-start"
  | "turn"
  | "limit"
  | "session-end"
  | "manual"
  | "handoff"
  | "safety";

/** What is known about a checkpoint without opening it. The first six fields are SpecWeave's. */
export interface Receipt {
  version: 1;
  sessionId: string;
  /** The worktree. */
  cwd: string;
  savedAt: string;
  docPath: string;
  /** Removed from older checkpoints; `checkpoint show` makes it again. */
  diffPath: string;
  id: string;
  /** Grows with every save, even when the clock jumps back. */
  order: number;
  trigger: Trigger;
  /** Saved at a session's start, so it does not use up the throttle. */
  baseline: boolean;
  tool: string | null;
  /** The note, or else the session's latest request; redacted, on one line. */
  request: string | null;
  branch: string | null;
  head: string | null;
  /** Paths with uncommitted changes, staged or not. */
  files: number;
  added: number;
  removed: number;
  /** Commits that no remote branch had. */
  unpushed: number;
  /** Equal for checkpoints of the same files, index and HEAD. */
  fingerprint: string;
  skipped: { path: string; reason: string }[];
  incrementId?: string | undefined;
}

const text = z.nullable(z.string());

export const ReceiptSchema: z.ZodMiniType<Receipt> = z.object({
  version: z.literal(1),
  sessionId: z.string(),
  cwd: z.string(),
  savedAt: z.string(),
  docPath: z.string(),
  diffPath: z.string(),
  id: z.string(),
  order: z.number(),
  trigger: z.enum(["session-start", "turn", "limit", "session-end", "manual", "handoff", "safety"]),
  baseline: z.boolean(),
  tool: text,
  request: text,
  branch: text,
  head: text,
  files: z.number(),
  added: z.number(),
  removed: z.number(),
  unpushed: z.number(),
  fingerprint: z.string(),
  skipped: z.array(Skip),
  incrementId: z.optional(z.string()),
});

/** The folder that holds everything of a checkpoint but its content. */
export function folderOf(receipt: Receipt): string {
  return dirname(receipt.docPath);
}

/** The paths of the document and the diff in a checkpoint's folder. */
export function filesOf(folder: string): Pick<Receipt, "docPath" | "diffPath"> {
  return { docPath: `${folder}/handoff.md`, diffPath: `${folder}/handoff.diff` };
}
