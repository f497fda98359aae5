import { redact } from "../secrets/redact.ts";
import type { LedgerEvent } from "../frameworks/specweave/ledger.ts";
import { exists } from "../system/files.ts";
import { homeDir, upwardsFrom } from "../system/home.ts";
import { bullets, section } from "./markdown.ts";

/** What the planning frameworks add to a document. */
export interface Context {
  sections: string[];
  incrementId?: string | undefined;
}

const MAX_LINE_LENGTH = 300;

/** Reads any SpecWeave project and FlowDeck workspace. A broken one is left out. */
export async function readContext(
  directory: string,
  pending?: Map<string, LedgerEvent[]>,
): Promise<Context> {
  const inProject = upwardsFrom(directory).some((path) => exists(`${path}/.specweave/config.json`));
  const [project, plan] = await Promise.all([
    inProject
      ? import("../frameworks/specweave/describe.ts").then((module) =>
        module.describeProject(directory, pending)
      )
        .catch(() => undefined)
      : undefined,
    exists(`${homeDir()}/.fd-plan`)
      ? import("../frameworks/flowdeck/describe.ts").then((module) =>
        module.describePlan(directory)
      )
        .catch(() => undefined)
      : undefined,
  ]);
  const list = async (lines: string[] = []) =>
    bullets(
      await Promise.all(lines.map((line) => redact(line.replace(/\s+/g, " "), MAX_LINE_LENGTH))),
    );
  return {
    sections: [
      section("SpecWeave", [await list(project?.lines)]),
      section("FlowDeck", [await list(plan)]),
    ],
    incrementId: project?.incrementId,
  };
}
