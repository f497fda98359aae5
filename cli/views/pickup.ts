import { listSome } from "../../lib/system/text.ts";
import { formatAge } from "../../lib/system/units.ts";
import { describeHandoff } from "../../lib/transfer/choose_handoff.ts";
import type { HandoffSummary, PickupResult } from "../../lib/transfer/pickup_types.ts";
import { type Line, runnable, styled } from "../output.ts";
import { previewLines, undoCommand } from "./preview.ts";

const OUTCOMES: Record<PickupResult["status"], string> = {
  applied: "Picked up",
  already: "Nothing to apply: this checkout already had",
  shown: "Not applied:",
  outdated: "No handoff is waiting. Not applied:",
  local: "Nothing to apply: this handoff was made here and not pushed.",
  session: "Nothing to apply: this is the latest session here that did any work.",
  none: "No handoff is waiting.",
};

/** What a pickup did, without its document. `route` is its `--remote` and `--ref`. */
export function pickupLines(result: PickupResult, route: string): Line[] {
  const { status, handoff, changes, plan, undoId, newerCheckpoint: newer } = result;
  return [
    styled("bold", handoff ? `${OUTCOMES[status]} ${describeHandoff(handoff)}` : OUTCOMES[status]),
    status === "outdated" && handoff &&
    runnable(
      `Its work has been ${handoff.state}. To apply it all the same: \`specweave pickup ${
        handoff.commit.slice(0, 7)
      }${route}\``,
    ),
    ...changes ? previewLines(changes) : [],
    plan && plan.written.length > 0 && `Added to the plan: ${listSome(plan.written)}`,
    ...(plan?.kept ?? []).map((name) => `Kept your ${name}; the sender's is ${name}.incoming`),
    ...result.project,
    ...result.waiting.map((other) => `Also waiting: ${describeHandoff(other)}`),
    newer &&
    runnable(
      `A newer local checkpoint, saved ${
        formatAge(newer.savedAt)
      }, is not applied: \`specweave show ${newer.id}\``,
    ),
    undoId && `To undo: ${undoCommand(undoId)}`,
  ];
}

/** One line for each handoff, with its state first. */
export function handoffList(handoffs: HandoffSummary[]): Line[] {
  if (handoffs.length === 0) return [OUTCOMES.none];
  const width = Math.max(...handoffs.map(({ state }) => state.length));
  return handoffs.map((one) => `${one.state.padEnd(width)}  ${describeHandoff(one)}`);
}
