// FlowDeck records progress in several places that disagree. These rules decide, and erase nothing
// that does not provably belong to a finished topic.
import { asObject, type JsonObject } from "../../system/json.ts";
import type { Plan, Step } from "./plan.ts";
import type { State } from "./state_file.ts";

/** How far one wave is. */
export type Phase = "complete" | "in_progress" | "pending";

/** Where the work stands. */
export interface Progress {
  topic: string | undefined;
  command: string;
  stage: string;
  /** The finished steps, in order. */
  steps: string[];
  /** Those of them that are finished because of a tick, and so open again without it. */
  ticked: string[];
  open: Step[];
  phases: Record<string, Phase>;
  blockers: string[];
  /** For checkpoint.json. */
  status: "in_progress" | "done";
  /** For STATE.md. */
  stateStatus: string;
}

/** What there is to go by. */
export interface Records {
  topic: string | undefined;
  state: State;
  plan: Plan | undefined;
  stored: JsonObject;
  /** What the caller says is in flight. */
  command?: string | undefined;
  stage?: string | undefined;
}

const NO_COMMAND = "fd-checkpoint";
const BEFORE_EXECUTION = ["fd-task", "fd-review"];

/** Works out the progress. Given its own result as records, it gives the same again. */
export function workOutProgress(records: Records): Progress {
  const { topic, state, plan, stored } = records;
  const { ticked, unticked } = readTicks(records);
  const inFlight = commandInFlight(records);
  const isLeftOver =
    [inFlight.command, inFlight.earlier].some((one) => BEFORE_EXECUTION.includes(one)) &&
    (state.status === "complete" || stored.status === "done") && inFlight.command !== "fd-done";
  const isReopened = unticked.length > 0 && inFlight.command === "fd-done" && !records.command;
  const { command, stage } = isReopened
    ? { command: "fd-execute", stage: "in_progress" }
    : inFlight;

  const listed = isLeftOver ? [] : state.steps.filter((id) => !unticked.includes(id));
  const steps = new Set([...ticked, ...listed]);
  const isDone = (step: Step) => step.ticked || steps.has(step.id);
  const storedPhases = isLeftOver || isNewTopic(records) ? {} : asObject(stored.phases) ?? {};
  const byWave = Map.groupBy(plan?.steps ?? [], ({ wave }) => wave);
  const phaseOf = (wave: string): Phase => {
    const own = byWave.get(wave) ?? [];
    // With no steps to go by, what another command recorded stands.
    if (own.length > 0 ? own.every(isDone) : storedPhases[wave] === "complete") return "complete";
    return own.some(isDone) || stage === `wave-${wave}` ? "in_progress" : "pending";
  };

  const hasFailed = command === "fd-verify" && stage === "failed";
  const hasEnded = command === "fd-done"
    ? stage === "complete"
    : command === NO_COMMAND && stored.status === "done";
  const afterComplete = isReopened ? "in_progress" : "planned";
  const status = (isLeftOver || isReopened) && state.status === "complete"
    ? afterComplete
    : state.status ?? "ready";
  return {
    topic,
    command,
    stage,
    steps: [...steps].sort((a, b) => parseFloat(a) - parseFloat(b) || (a < b ? -1 : 1)),
    ticked: [...new Set([...ticked, ...tickedBefore(records).filter((id) => steps.has(id))])],
    open: plan?.steps.filter((step) => !isDone(step)) ?? [],
    phases: plan
      ? Object.fromEntries(plan.waves.map((wave) => [wave, phaseOf(wave)]))
      : storedPhases as Record<string, Phase>,
    blockers: [...new Set([...state.blockers, ...hasFailed ? strings(stored.blockers) : []])],
    status: hasEnded ? "done" : "in_progress",
    stateStatus: status === "ready" && steps.size > 0 ? "in_progress" : status,
  };
}

/** The strings of a stored list; anything else gives none. */
export function strings(list: unknown): string[] {
  return Array.isArray(list)
    ? list.map((item) => typeof item === "string" ? item : JSON.stringify(item))
    : [];
}

/** An empty box alone proves nothing, as FlowDeck finishes steps without ticking them. */
function readTicks(records: Records): { ticked: string[]; unticked: string[] } {
  const { steps = [], isPlain = false } = records.plan ?? {};
  const ticked = steps.filter(({ id, ticked }) => ticked && /^\d+$/.test(id)).map(({ id }) => id);
  const inPlan = new Set(steps.map(({ id }) => id));
  // A numbered step that has left the plan stays done; a plain box's number goes with it.
  const isEmptied = (id: string) => !ticked.includes(id) && (isPlain || inPlan.has(id));
  return { ticked, unticked: tickedBefore(records).filter(isEmptied) };
}

function tickedBefore({ stored, topic = "" }: Records): string[] {
  return strings(asObject(stored.ticked_steps)?.[topic]);
}

function commandInFlight(records: Records): { command: string; stage: string; earlier: string } {
  const { current_command, current_stage, status } = records.stored;
  // `fd-done` closed another topic, so this one has only just been planned.
  const isReplanned = isNewTopic(records) && (current_command === "fd-done" || status === "done");
  const earlier = isReplanned
    ? "fd-task"
    : typeof current_command === "string"
    ? current_command
    : NO_COMMAND;
  const command = records.command && records.command !== NO_COMMAND ? records.command : earlier;
  const kept = typeof current_stage === "string" && !isReplanned ? current_stage : "complete";
  return { command, stage: records.stage ?? (command === earlier ? kept : "in_progress"), earlier };
}

function isNewTopic({ topic, stored }: Records): boolean {
  return typeof stored.topic === "string" && topic !== undefined && stored.topic !== topic;
}
