import type { Receipt } from "../history/receipt.ts";
import type { Preview } from "../restore/preview.ts";
import type { Route } from "./choose_remote.ts";
import type { ReceivedPlan } from "./frameworks.ts";

/** What to pick up, and how. */
export interface PickupOptions extends Route {
  /** The start of a handoff's commit id, or its branch. It is applied even if merged or superseded. */
  id?: string | undefined;
  /** Only read the document. */
  noApply?: boolean | undefined;
  /** Accept, and keep, edits to files that the handoff does not touch. */
  keep?: boolean | undefined;
}

/**
 * What a handoff is to a checkout. `taken`: it made or applied it. `unfinished`: a pickup of it was
 * killed. `merged`: a branch has its work. `superseded`: a newer handoff has.
 */
export type HandoffState = "waiting" | "unfinished" | "taken" | "merged" | "superseded";

/** A handoff on the remote. Its texts come from the sender. */
export interface HandoffSummary {
  /** Its start is the handoff's id. */
  commit: string;
  /** The sender's branch; `null` for a detached HEAD. */
  branch: string | null;
  /** The sender, as `tool@host`. */
  by: string;
  /** When it was made, in ISO 8601. */
  at: string;
  /** The sender's reason and other notes, on one line. */
  reason?: string | undefined;
  /** What it was to this checkout when the command began. */
  state: HandoffState;
}

/** What a pickup found and did. */
export interface PickupResult {
  /**
   * `already`: this checkout made or took it before. `outdated`: it is merged or superseded.
   * `local`: the document is that of a handoff that was never pushed; `session`: of a session here.
   */
  status: "applied" | "already" | "shown" | "outdated" | "local" | "session" | "none";
  /** The handoff that the status is about, if it is on the remote. */
  handoff: HandoffSummary | null;
  /** What to carry on from, as Markdown. */
  document: string | null;
  /** What was done to the checkout. */
  changes: Preview | null;
  /** The checkpoint that undoes it. */
  undoId: string | null;
  /** What became of the planning files that came with it. */
  plan: ReceivedPlan | null;
  /** Other handoffs that this checkout has not taken. */
  waiting: HandoffSummary[];
  /** The SpecWeave project's progress, claims and next task, as they stand now. */
  project: string[];
  /** A local checkpoint that is newer than the handoff. It is never applied. */
  newerCheckpoint: Receipt | null;
  /** Why the remote could not be asked. Without a local document to give, that is thrown instead. */
  fetchError: { message: string; hint: string } | null;
  /** What went wrong without stopping the pickup. */
  warnings: string[];
}
