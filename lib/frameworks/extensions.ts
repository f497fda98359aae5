// What the planning frameworks add to the rest. Each is loaded only where it is in use.
import { bullets, section } from "../document/markdown.ts";
import type { Extensions } from "../history/worktree_history.ts";
import { exists } from "../system/files.ts";
import { upwardsFrom } from "../system/home.ts";
import { planRoot } from "./flowdeck/plan_root.ts";
import type { LedgerEvent } from "./specweave/ledger.ts";
import { isLedger, missingEvents } from "./specweave/ledger_merge.ts";

const MAX_LINE_LENGTH = 300;

/** SpecWeave's and FlowDeck's. */
export const EXTENSIONS: Extensions & { afterSave(directory: string): Promise<void> } = {
  describe,
  growing: { includes: isLedger, missing: missingEvents },
  async afterSave(directory) {
    if (exists(planRoot())) {
      await (await import("./flowdeck/checkpoint.ts")).checkpointIfPlanned(directory);
    }
  },
};

/** Reads any SpecWeave project, after `pending` events, and FlowDeck workspace. A broken one is left out. */
export async function describe(
  directory: string,
  pending?: Map<string, LedgerEvent[]>,
): ReturnType<Extensions["describe"]> {
  const inProject = upwardsFrom(directory).some((path) => exists(`${path}/.specweave/config.json`));
  const [project, plan] = await Promise.all([
    inProject
      ? import("./specweave/describe.ts").then((module) =>
        module.describeProject(directory, pending)
      ).catch(() => undefined)
      : undefined,
    exists(planRoot())
      ? import("./flowdeck/describe.ts").then((module) => module.describePlan(directory)).catch(
        () => undefined,
      )
      : undefined,
  ]);
  if (!project && !plan) return {};
  const { redact } = await import("../secrets/redact.ts");
  const list = async (lines: string[] = []) =>
    bullets(
      await Promise.all(lines.map((line) => redact(line.replace(/\s+/g, " "), MAX_LINE_LENGTH))),
    );
  return {
    context: [
      section("SpecWeave", [await list(project?.lines)]),
      section("FlowDeck", [await list(plan)]),
    ],
    incrementId: project?.incrementId,
  };
}
