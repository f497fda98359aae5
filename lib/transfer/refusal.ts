import { Failure } from "../system/failure.ts";
import type { Handoff } from "./handoff_commit.ts";

/** A handoff that is about to be applied. */
export interface Incoming extends Handoff {
  /** The command that picks up this very one, whichever branch a hint has led the user to. */
  command: string;
}

/** A refusal to pick up. Nothing has been changed when it is thrown. */
export function refusal(
  { commit }: Handoff,
  { cause, hint }: { cause: string; hint: string },
): Failure {
  return new Failure(`Cannot pick up ${commit.slice(0, 7)}: ${cause}. Nothing was changed`, {
    hint,
  });
}

/** The refusal for a handoff that no program of ours would have made. */
export function untrusted(handoff: Handoff, cause: string): Failure {
  return refusal(handoff, { cause, hint: "Ask the sender to hand off again" });
}
