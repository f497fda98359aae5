import type { Context } from "../history/worktree_history.ts";
import type { Frameworks, TransferContext } from "../transfer/frameworks.ts";
import { describe } from "./extensions.ts";
import { planFiles } from "./flowdeck/plan_files.ts";
import { receivePlanFiles } from "./flowdeck/receive_plan_files.ts";
import { openContext } from "./open_context.ts";
import { describeProject } from "./specweave/describe.ts";
import { appendEvents, appendText, ledgerPath } from "./specweave/ledger.ts";
import { notePickup } from "./specweave/note_pickup.ts";
import { passClaims } from "./specweave/pass_claims.ts";
import { planClaims } from "./specweave/plan_claims.ts";
import { lockLedger } from "./specweave/shared_ledger.ts";
import { STAMPED_METADATA } from "./specweave/stamped_metadata.ts";

const FRAMEWORKS: Frameworks = {
  async planRelease(directory, options) {
    const { events, ...claims } = planClaims(directory, options);
    const pending = new Map(events.entries().map(([{ id }, added]) => [id, added]));
    return {
      ...claims,
      sections: (await describe(directory, pending)).context ?? [],
      appends: new Map(
        events.entries().map(([one, added]) => [ledgerPath(one), appendText(one, added)]),
      ),
      async record() {
        for (const [increment, added] of events) {
          using _alone = await lockLedger(increment);
          appendEvents(increment, added);
        }
      },
    };
  },
  passClaims,
  notePickup,
  projectLines: (directory) => describeProject(directory).lines,
  documentPaths: (increment) => [
    `.specweave/increments/${increment}/handoff.auto.md`,
    `.specweave/increments/${increment}/handoff.md`,
    ".handoff/HANDOFF.md",
    "HANDOFF.md",
  ],
  stamped: STAMPED_METADATA,
  planFiles,
  receivePlanFiles,
};

/** What handoff, pickup and continue work with: a context, and what the frameworks add to them. */
export async function openTransferContext(
  place: Pick<Context, "directory" | "signal">,
): Promise<TransferContext> {
  return { ...await openContext(place), frameworks: FRAMEWORKS };
}
