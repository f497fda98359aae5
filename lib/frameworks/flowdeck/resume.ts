import { readStrict } from "../../system/read_strict.ts";
import { readPlan } from "./checkpoint.ts";
import { readCheckpointFile } from "./checkpoint_file.ts";
import { type Progress, strings, workOutProgress } from "./progress.ts";
import { parseState } from "./state_file.ts";
import { activeTopic, type Workspace } from "./workspace.ts";

/** Where to carry on. */
export interface ResumePoint extends Progress {
  source: "checkpoint.json" | "STATE.md";
  project: string;
  savedAt: string | null;
  planPath: string | null;
  worktrees: string[];
  next: string;
}

/** Reads checkpoint.json, or else STATE.md alone, with whatever has been ticked since. Writes nothing. */
export function readResumePoint(workspace: Workspace): ResumePoint {
  const { fields: stored, condition } = readCheckpointFile(workspace);
  const state = parseState(readStrict(workspace.statePath) ?? "");
  const topic = activeTopic(
    workspace,
    state.topic ?? (typeof stored.topic === "string" ? stored.topic : undefined),
  );
  const plan = readPlan(workspace, topic);
  const progress = workOutProgress({ topic, state, plan, stored });
  const blockers = [...new Set([...progress.blockers, ...strings(stored.blockers)])];
  return {
    source: condition === "whole" ? "checkpoint.json" : "STATE.md",
    project: workspace.slug,
    savedAt: typeof stored.saved_at === "string" ? stored.saved_at : null,
    planPath: plan ? `${workspace.folder}/${topic}/plan.md` : null,
    worktrees: strings(stored.worktrees),
    ...progress,
    blockers,
    next: blockers.length > 0 ? "Clear the blockers first" : nextStep(progress, plan !== undefined),
  };
}

function nextStep(
  { status, stateStatus, steps, open: [step], command, stage }: Progress,
  hasPlan: boolean,
): string {
  if (status === "done" || stateStatus === "complete") {
    return "This topic is done. Start another with /fd-task";
  }
  if (!hasPlan) return "There is no plan yet. Run /fd-task";
  if (command === "fd-verify" && stage === "failed") {
    return "Fix what verification found, then verify again";
  }
  if (!step && steps.length === 0) {
    return "The plan has no steps yet. Write each as `- [ ] what to do`";
  }
  if (!step) return "Every step is done. Verify the work, then run /fd-done";
  return `Step ${step.id}${step.wave ? ` (wave ${step.wave})` : ""}: ${step.title}`;
}
