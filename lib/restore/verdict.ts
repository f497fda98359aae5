// Whether a file that differs from the checkpoint may be changed, going by the two snapshots alone.
import { VERSION_CONTROL } from "../capture/version_control.ts";
import { foldersOf, type GitPath, outside } from "../git/git_path.ts";
import type { Skip, Snapshot } from "../snapshot/snapshot.ts";
import type { Reversal } from "../snapshot/step.ts";
import type { Candidate } from "./plan_types.ts";

/** `delete unless ignored` is for a file that the checkpoint may simply not have seen. */
export type Verdict =
  | { action: "restore" | "delete unless ignored" }
  | { action: "spare" | "block"; reason: string };

/** What the checkpoint knows of a path. */
type Saved = "known" | "skipped" | "ignored" | "in a skipped folder" | "not mentioned";

/** What is at the path now. */
type Present = "as committed" | "edited" | "ignored" | { unsaved: string };

export const IGNORED_THEN = "git ignored it when the checkpoint was saved";

/** Makes the judge for one restore. */
export function judge(
  { present, target, reversal }: {
    present: Snapshot;
    target: Snapshot;
    reversal: Reversal | undefined;
  },
): (candidate: Candidate) => Verdict {
  const [whyUnsavedNow, whyUnsavedThen] = [reasonsIn(present.skipped), reasonsIn(target.skipped)];
  const wasLookedAt = outside(target.skipped.map(({ path }) => path));
  const [touched, created] = [new Set(reversal?.touched), new Set(reversal?.created)];

  function savedState({ path, from, to }: Candidate): Saved {
    const isUnread = (to.change?.disk ?? "unread") === "unread";
    if (isUnread && whyUnsavedThen(path)) return "skipped";
    if (isUnread && to.change && !to.file) return "ignored";
    // A commit since, or the change being reversed, explains why the file is there now.
    const isExplained = reversal ? created.has(path) : from.head && !from.change;
    if (to.file || to.head || isExplained) return "known";
    return wasLookedAt(path) ? "not mentioned" : "in a skipped folder";
  }

  function presentState({ path, from: { change, index } }: Candidate): Present {
    const unsaved = (change?.disk ?? "unread") === "unread" && whyUnsavedNow(path);
    if (unsaved) return { unsaved };
    if (change?.safetyCopy && index.length === 0) return touched.has(path) ? "edited" : "ignored";
    return !change || change.disk === "unread" || change.safetyCopy ? "as committed" : "edited";
  }

  return (candidate) => {
    const [then, now] = [savedState(candidate), presentState(candidate)];
    const hasSavedFile = candidate.to.file !== undefined;
    if (then === "skipped" && !(now === "as committed" && hasSavedFile)) {
      return { action: "spare", reason: "the checkpoint skipped it" };
    }
    if (then === "ignored") return { action: "spare", reason: IGNORED_THEN };
    if (typeof now === "object") {
      return {
        action: "block",
        reason: `its present content cannot be saved first (${now.unsaved})`,
      };
    }
    if (now === "ignored") {
      return {
        action: hasSavedFile ? "block" : "spare",
        reason: "git ignores the file that is there",
      };
    }
    if (then === "in a skipped folder") {
      return { action: "spare", reason: "the checkpoint skipped its folder" };
    }
    return { action: then === "not mentioned" ? "delete unless ignored" : "restore" };
  };
}

/** Why a path was not saved: it was skipped itself, or lies in a folder of which nothing was read. */
function reasonsIn(skipped: Skip[]): (path: GitPath) => string | undefined {
  const isWhole = ({ path, reason }: Skip) =>
    !/(^|\/)$/.test(path) || reason === VERSION_CONTROL || reason.startsWith("cannot be read");
  const reasons = new Map(skipped.filter(isWhole).map(({ path, reason }) => [path, reason]));
  return (path) =>
    reasons.size === 0
      ? undefined
      : [path, ...foldersOf(path)].map((one) => reasons.get(one)).find(Boolean);
}
