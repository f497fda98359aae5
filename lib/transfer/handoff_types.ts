import type { HandoffNotes } from "../document/handoff_document.ts";
import type { Receipt } from "../history/receipt.ts";
import type { Skip } from "../snapshot/snapshot.ts";
import type { Route } from "./choose_remote.ts";
import type { Claim } from "./frameworks.ts";

/** What to hand off, and how. */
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
  /** Findings of the secret check to accept, each as `PATH` or `PATH:LINE`. */
  allow?: string[] | undefined;
  /** Push even what looks like a secret. */
  allowSecrets?: boolean | undefined;
}

/** Where a handoff went, or in a dry run would most likely go. */
export interface Pushed {
  /** The remote's name. */
  remote: string;
  /** The branch on the remote. */
  ref: string;
  /** The handoff's commit, whose start is its id. */
  commit: string;
  /** Whether `specweave-handoff` points to it. */
  pointer: boolean;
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
  /** The planning files that travel, by their names in the plan's workspace. */
  planFiles: string[];
  /** How many commits travel that no remote branch has. */
  unpushed: number;
  /** The work that does not travel, and why. */
  stayedBehind: Skip[];
  /** The ignored files and folders, which never travel; generated ones are not listed. */
  ignored: string[];
  /** The caller's claims, which are now free. */
  released: Claim[];
  /** The claims that still stand. */
  claimsLeft: Claim[];
  /** The increment that the handoff is about, where one is the clear choice. */
  incrementId: string | null;
  /** What went wrong without stopping the handoff. */
  warnings: string[];
}
