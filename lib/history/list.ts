// The history as a story: turns with their request and change, newest first.
import { type GitPath, within } from "../git/git_path.ts";
import type { Step, StepChange, Trigger } from "../snapshot/step.ts";
import { review, reviewedSteps } from "./review.ts";
import { isOpen } from "./review_state.ts";
import type { WorktreeHistory } from "./worktree_history.ts";

/** Which part of the history to list. */
export interface ListFilter {
  /** Only what happened from then on. */
  since?: Date | undefined;
  /** Only one tool's work, or with `you` the user's. */
  tool?: string | undefined;
  /** Only the steps that lost something. */
  lost?: boolean | undefined;
  /** Only the steps that added or removed this text. */
  grep?: string | undefined;
  /** Only the steps that changed these files and folders. */
  paths?: string[] | undefined;
}

/** One row of the history. */
export interface HistoryStep {
  /** The checkpoint that it led to. */
  id: string;
  /** As an ISO time. */
  at: string;
  /** A tool's name, `you`, or `specweave`. */
  by: string;
  /** Why that checkpoint was saved. */
  trigger: Trigger;
  /** The request, the note or the call. */
  what: string | null;
  /** How many files it changed. */
  files: number;
  /** The lines that it added. */
  added: number;
  /** The lines that it removed. */
  removed: number;
  /** Whether it moved HEAD or changed the branch. */
  moved: boolean;
  /** What it lost, in a few words. */
  lost: string | null;
  /** Whether what it lost has come back since. */
  isBack: boolean;
  /** Whether its save ran out of time. */
  late: boolean;
}

/** A turn, the user's edits between two turns, a noted save, or one of our own commands. */
export interface HistoryEntry extends HistoryStep {
  /** Which of those. */
  kind: "turn" | "edits" | "save" | "command";
  /** Newest first. */
  steps: HistoryStep[];
}

/** A step, and whether the work that it lost is back. */
type ListedStep = Step & { isBack?: boolean };

/** The steps that pass a filter, newest first. Its paths are those of a snapshot. */
export async function* filteredSteps(
  history: WorktreeHistory,
  filter: ListFilter,
): AsyncGenerator<ListedStep> {
  const { since, tool, lost, grep, paths } = filter;
  const isAsked = paths?.length ? within(paths) : undefined;
  const holding = lost ? `"lost":` : tool && tool !== "you" ? `"tool":${JSON.stringify(tool)}` : "";
  const result = await review(history);
  const records = Map.groupBy(result.state.losses, ({ key }) => Math.floor(key));
  for (const reviewed of reviewedSteps(history, result, { holding })) {
    const step = { ...reviewed, isBack: records.get(reviewed.order)?.some(isOpen) === false };
    const { change } = step;
    if (since && Date.parse(step.at) < since.getTime()) return;
    if ((lost && !change?.lost) || (tool && authorOf(step) !== tool)) continue;
    if (!isAsked && grep === undefined) yield step;
    else if (change && await hasTouched(step, { history, isAsked, grep })) yield step;
  }
}

/** Groups steps, newest first, into entries. Turns can overlap, so an entry is given once it has begun. */
export async function* entriesOf(steps: AsyncIterable<ListedStep>): AsyncGenerator<HistoryEntry> {
  const waiting: { key: unknown; began: number; entry: HistoryEntry; paths: Set<GitPath> }[] = [];
  for await (const step of steps) {
    while (waiting[0] && waiting[0].began > step.order) yield waiting.shift()!.entry;
    const { change } = step;
    const kind = kindOf(step);
    const command = waiting.at(-1)?.entry;
    if (step.trigger === "safety" && command?.kind === "command") {
      command.what ??= step.request?.replace(/^Before /, "") ?? null;
    }
    if (!kind) continue;
    const key = kind === "turn" ? change!.turn : kind === "edits" ? kind : step;
    // The user's edits run until somebody else changes something.
    for (const other of waiting) {
      if (other.key === "edits" && key !== "edits") {
        Object.assign(other, { key: undefined, began: Infinity });
      }
    }
    let open = waiting.find((one) => one.key === key);
    if (!open) {
      const what = kind === "turn" ? change!.request : kind === "save" ? step.request : undefined;
      const entry = {
        ...rowOf(step),
        kind,
        what: what ?? null,
        files: 0,
        added: 0,
        removed: 0,
        lost: null,
        steps: [],
      };
      const began = kind === "turn"
        ? change!.turn!
        : kind === "edits"
        ? 0
        : kind === "command"
        ? step.readAt - 60_000
        : step.order;
      waiting.push(open = { key, began, entry, paths: new Set() });
    }
    const { entry, paths } = open;
    const row = rowOf(step);
    for (const path of change?.paths ?? []) paths.add(path);
    entry.steps.push(row);
    Object.assign(entry, {
      files: Math.max(entry.files, row.files, paths.size),
      added: entry.added + row.added,
      removed: entry.removed + row.removed,
      moved: entry.moved || row.moved,
    });
    if (entry.steps.length >= MOST_STEPS) Object.assign(open, { key: undefined, began: Infinity });
  }
  yield* waiting.map(({ entry }) => entry);
}

/** An entry is cut here, so that a list never has to read a whole history to show its first line. */
const MOST_STEPS = 1000;

function kindOf(
  { change, trigger, request, turn, lines, readAt }: Step,
): HistoryEntry["kind"] | undefined {
  const isUnreviewed = readAt === 0 && turn === undefined && lines !== undefined && !change;
  if (
    trigger === "handoff" || trigger === "manual" && (request || change?.by !== "agent") ||
    isUnreviewed && trigger !== "safety"
  ) return "save";
  if (!change) return;
  return change.by === "agent" ? "turn" : change.by === "user" ? "edits" : "command";
}

function rowOf(step: ListedStep): HistoryStep {
  const { id, at, trigger, change, late, isBack = false } = step;
  const { files = 0, added = 0, removed = 0, moved = false, lost, call }: Partial<StepChange> =
    change ?? {};
  const what = call ? `${call.kind === "shell" ? "$" : call.kind} ${call.text}` : null;
  return {
    id,
    at,
    by: authorOf(step),
    trigger,
    what,
    files,
    added,
    removed,
    moved,
    lost: lost ?? null,
    isBack,
    late: late !== undefined,
  };
}

function authorOf({ change, tool }: Step): string {
  if (!change) return tool ?? "you";
  return change.by === "agent"
    ? change.tool ?? "agent"
    : change.by === "user"
    ? "you"
    : "specweave";
}

async function hasTouched(
  step: Step,
  options: {
    history: WorktreeHistory;
    isAsked: ((path: GitPath) => boolean) | undefined;
    grep: string | undefined;
  },
): Promise<boolean> {
  const { isAsked, grep } = options;
  const { paths, files } = step.change!;
  if (isAsked?.(paths.find(isAsked) ?? "\0") && grep === undefined) return true;
  if (isAsked && !paths.some(isAsked) && files <= paths.length) return false;
  return await (await import("./search_step.ts")).searchStep(step, options);
}
