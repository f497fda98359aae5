import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import { editFile } from "../../system/edit_file.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { homeDir, isInside, tildePath } from "../../system/home.ts";
import { asObject, formatJson, type JsonObject } from "../../system/json.ts";
import { lockNamed } from "../../store/named_lock.ts";
import { readStrict } from "../../system/read_strict.ts";
import { sweepBeside, writeAtomic } from "../../system/write_atomic.ts";
import { writeDurable } from "../../system/write_durable.ts";
import { readCheckpointFile, refuseUnknownVersion } from "./checkpoint_file.ts";
import { liveWorktrees } from "./live_worktrees.ts";
import { parsePlan, type Plan } from "./plan.ts";
import { type Progress, strings, workOutProgress } from "./progress.ts";
import { formatSteps, parseState, setKeys } from "./state_file.ts";
import {
  activeTopic,
  findWorkspace,
  isStarted,
  requireWorkspace,
  type Workspace,
} from "./workspace.ts";

/** Options of {@linkcode fdCheckpoint}. */
export interface FdCheckpointOptions {
  /** Any folder of the project. */
  directory: string;
  /** The `fd-*` command in flight; the recorded one stays unless given. */
  command?: string | undefined;
  /** Its stage, such as `wave-2`, `complete` or `failed`. */
  stage?: string | undefined;
  /** Planning files to add to `files_written`. */
  files?: string[] | undefined;
}

/** What {@linkcode fdCheckpoint} wrote. */
export interface FdCheckpointResult {
  /** The path of checkpoint.json. */
  path: string;
  /** Its content. */
  checkpoint: Record<string, unknown>;
  /** The steps that STATE.md now lists as complete. */
  steps: string[];
  /** Where a damaged checkpoint.json was put, if there was one. */
  damagedCopy: string | null;
}

const TOPIC_FILES = [
  "task.md",
  "architecture.md",
  "affect.md",
  "plan.md",
  "RESULT.md",
  "context.md",
  "decisions.md",
];

/** Brings STATE.md up to date with the plan, and merges the result into checkpoint.json. */
export async function fdCheckpoint(options: FdCheckpointOptions): Promise<FdCheckpointResult> {
  const workspace = requireWorkspace(options.directory);
  using _alone = await lockNamed(workspace.folder);
  return await writeCheckpoint(workspace, options);
}

/** The same for an automatic save, which does nothing for a project without a workspace. */
export async function checkpointIfPlanned(directory: string): Promise<void> {
  if (isStarted(findWorkspace(directory))) await fdCheckpoint({ directory });
}

/** The work of {@linkcode fdCheckpoint}, for callers that hold the workspace's lock. */
export async function writeCheckpoint(
  workspace: Workspace,
  options: FdCheckpointOptions & { fields?: JsonObject },
): Promise<FdCheckpointResult> {
  const { checkpointPath: path, statePath, folder, slug } = workspace;
  const named = options.files?.map((file) => planningFile(file, { workspace, ...options })) ?? [];
  const worktrees = await liveWorktrees(workspace);
  const found = readCheckpointFile(workspace);
  refuseUnknownVersion(found, workspace);
  const stored = { ...found.fields, ...options.fields };
  const now = new Date().toISOString();

  // STATE.md goes first: after a kill in between, the next run reaches the same result.
  let progress!: Progress;
  await editFile(statePath, (text = "") => {
    const state = parseState(text);
    const topic = activeTopic(workspace, state.topic);
    const plan = readPlan(workspace, topic);
    progress = workOutProgress({ ...options, topic, state, plan, stored });
    const hasSteps = plan || progress.steps.length < new Set(state.steps).size;
    return setKeys(text, {
      status: progress.stateStatus === state.status ? undefined : progress.stateStatus,
      steps_complete: hasSteps ? formatSteps(progress.steps) : undefined,
      last_updated: `"${now}"`,
    });
  });

  const { topic } = progress;
  const written = topic
    ? TOPIC_FILES.map((name) => `${folder}/${topic}/${name}`).filter(exists)
    : [];
  const checkpoint = {
    ...stored,
    version: "1",
    project: slug,
    topic: topic ?? stored.topic ?? null,
    saved_at: now,
    current_command: progress.command,
    current_stage: progress.stage,
    phases: progress.phases,
    files_written: [
      ...new Set([...strings(stored.files_written), ...written, ...named].map(tildePath)),
    ],
    worktrees,
    blockers: progress.blockers,
    status: progress.status,
    ...topic && (progress.ticked.length > 0 || stored.ticked_steps)
      ? { ticked_steps: { ...asObject(stored.ticked_steps), [topic]: progress.ticked } }
      : {},
  };
  const damagedCopy = found.condition === "damaged"
    ? `${path}.damaged-${now.replace(/\D/g, "")}`
    : null;
  if (damagedCopy) await writeDurable(damagedCopy, [found.bytes!]);
  sweepBeside(path);
  // FlowDeck's own hook writes this file at the same moment, without our lock.
  const provided = () =>
    Buffer.from(readCheckpointFile(workspace).bytes ?? []).equals(found.bytes ?? new Uint8Array());
  if (!await writeAtomic(path, formatJson(checkpoint), { provided })) {
    return await writeCheckpoint(workspace, options);
  }
  return { path, checkpoint, steps: progress.steps, damagedCopy };
}

/** A topic's plan, if it has one. */
export function readPlan({ folder }: Workspace, topic: string | undefined): Plan | undefined {
  const text = topic && readStrict(`${folder}/${topic}/plan.md`);
  return topic && text !== undefined ? parsePlan(text) : undefined;
}

function planningFile(
  file: string,
  { workspace, directory }: { workspace: Workspace; directory: string },
): string {
  const expanded = file.replace(/^~(?=[\\/])/, homeDir);
  const path = [resolve(directory, expanded)].find(exists) ?? resolve(workspace.folder, expanded);
  if (tildePath(path).startsWith("~") || isInside(path, resolve(workspace.folder))) return path;
  throw new Failure(`Cannot record ${file}: it is outside the home folder`, {
    hint: `Name a planning file in ${tildePath(workspace.folder)}`,
  });
}
