import { tildePath } from "../../system/home.ts";
import { listSome } from "../../system/text.ts";
import { readResumePoint, type ResumePoint } from "./resume.ts";
import { findWorkspace, isStarted } from "./workspace.ts";

/** A project's plan as lines for a document; none without a workspace. */
export function describePlan(directory: string): string[] {
  const workspace = findWorkspace(directory);
  if (!isStarted(workspace)) return [];
  const point = readResumePoint(workspace);
  return [
    `Topic ${point.topic ?? "(none)"}: ${describeWaves(point)}${
      point.planPath ? `; the plan is ${tildePath(point.planPath)}` : ""
    }`,
    ...point.blockers.slice(0, 3).map((blocker) => `Blocker: ${blocker}`),
    `Next: ${point.next}`,
  ];
}

/** How many steps are done, and the waves that are not. */
export function describeWaves({ phases, steps, open }: ResumePoint): string {
  const waves = Object.entries(phases).filter(([, phase]) => phase !== "complete")
    .map(([wave, phase]) => `wave ${wave} ${String(phase).replace("_", " ")}`);
  return [`${steps.length} of ${steps.length + open.length} steps done`, listSome(waves, 3)].filter(
    Boolean,
  ).join(", ");
}
