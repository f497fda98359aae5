// The least of `/fd-task` and `/fd-done` that makes checkpoints usable without FlowDeck.
import { editFile } from "../../system/edit_file.ts";
import { Failure } from "../../system/failure.ts";
import { asObject } from "../../system/json.ts";
import { lockNamed } from "../../store/named_lock.ts";
import { listSome, oneLine } from "../../system/text.ts";
import { type FdCheckpointResult, writeCheckpoint } from "./checkpoint.ts";
import { readCheckpointFile, refuseUnknownVersion } from "./checkpoint_file.ts";
import { strings } from "./progress.ts";
import { readResumePoint } from "./resume.ts";
import { formatSteps, setKeys } from "./state_file.ts";
import { activeTopic, findWorkspace, isStarted, requireWorkspace } from "./workspace.ts";

const NEW_STATE = `---
phase: 1
status: ready
plan_confirmed: false
steps_complete: []
steps_pending: []
blockers: []
---

# Planning State
`;

const PLAN_BODY = `## Wave 1
- [ ] Step 1: Describe the first step
- [ ] Step 2: Describe the second step

## Wave 2
- [ ] Step 3: Describe a step that needs wave 1
`;

/** FlowDeck's folder name for a title; empty if the title has no ASCII letter or digit. */
function topicSlug(title: string): string {
  return title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "").slice(0, 64);
}

/** Starts a topic, or returns to one. No existing plan or task file is replaced. */
export async function startTopic(
  title: string,
  { directory }: { directory: string },
): Promise<FdCheckpointResult & { planPath: string }> {
  const topic = topicSlug(title);
  if (topic === "") {
    throw new Failure(
      `Cannot start "${title}": a topic's folder name needs an ASCII letter or digit`,
      {
        exitCode: 2,
        hint: "Add one to the title",
      },
    );
  }
  const workspace = findWorkspace(directory);
  using _alone = await lockNamed(workspace.folder);
  const stored = readCheckpointFile(workspace);
  refuseUnknownVersion(stored, workspace);
  activeTopic(workspace, topic);
  const left = isStarted(workspace) ? readResumePoint(workspace) : undefined;
  const planPath = `${workspace.folder}/${topic}/plan.md`;
  const heading = oneLine(title);
  const shared = { mode: 0o666 };
  await editFile(planPath, (text = `# Plan: ${heading}\n\n${PLAN_BODY}`) => text, shared);
  await editFile(
    `${workspace.folder}/${topic}/task.md`,
    (text = `# Task: ${heading}\n`) => text,
    shared,
  );
  if (left?.topic === topic) {
    return { ...await writeCheckpoint(workspace, { directory }), planPath };
  }

  // STATE.md holds one topic's steps, and they need not be ticked in its plan.
  const parked = { ...asObject(stored.fields.parked_steps) };
  if (left?.topic && left.steps.length > 0) parked[left.topic] = left.steps;
  const kept = Object.keys(parked).length > 0 ? { parked_steps: parked } : {};
  if (left?.topic) await writeCheckpoint(workspace, { directory, fields: kept });
  await editFile(
    workspace.statePath,
    (text = NEW_STATE) =>
      setKeys(text, {
        topic: `"${topic}"`,
        status: "ready",
        steps_complete: formatSteps(strings(parked[topic])),
      }),
    shared,
  );
  const fields = { topic, status: "in_progress", phases: {} };
  const result = await writeCheckpoint(workspace, {
    directory,
    command: "fd-task",
    stage: "complete",
    fields,
  });
  return { ...result, planPath };
}

/** Closes the active topic. Blockers or open steps stop it, unless it is forced. */
export async function finishTopic(
  { directory, force }: { directory: string; force: boolean },
): Promise<FdCheckpointResult> {
  const workspace = requireWorkspace(directory);
  using _alone = await lockNamed(workspace.folder);
  // Settles what an earlier topic left, and any blocker that has been cleared since.
  await writeCheckpoint(workspace, { directory });
  const { topic, blockers, open } = readResumePoint(workspace);
  const cause = !topic
    ? "there is no topic"
    : blockers.length > 0
    ? `it is blocked: ${listSome(blockers)}`
    : open.length > 0 && `these steps are open: ${listSome(open.map(({ id }) => id))}`;
  if (cause && !(force && topic)) {
    throw new Failure(`Cannot close ${topic ?? "the topic"}: ${cause}`, {
      hint: topic ? "Finish that first, or add --force" : "Run /fd-task to start one",
    });
  }
  // In this order, a kill cannot leave `complete` looking like an earlier topic's.
  const done = { directory, command: "fd-done", stage: "complete" };
  await writeCheckpoint(workspace, done);
  await editFile(workspace.statePath, (text = "") => setKeys(text, { status: "complete" }));
  return await writeCheckpoint(workspace, done);
}
