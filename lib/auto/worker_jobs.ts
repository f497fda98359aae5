// What a worker does inside its sandbox.
import { sweepScratch } from "../store/scratch.ts";
import { isUpkeepDue } from "../store/upkeep_due.ts";
import { noteStep, publishStep } from "../history/publish_step.ts";
import { review } from "../history/review.ts";
import { saveStep } from "../history/save_step.ts";
import { WorktreeHistory } from "../history/worktree_history.ts";
import type { Step } from "../snapshot/step.ts";
import { openStore } from "../store/open_store.ts";
import { hasFiles, peekReceipt } from "../store/receipt_files.ts";
import { Store } from "../store/store.ts";
import { noteSpentWork } from "../system/garbage.ts";
import type { Target } from "../tools/event.ts";
import type { Words } from "./read_words.ts";
import { eventOf, type HookRequest } from "./request.ts";
import { saveReached } from "./save_reached.ts";
import { aimAt, placeTargets } from "./targets.ts";

/** One identity's requests, oldest first. */
interface Batch {
  requests: HookRequest[];
  /** The least time between two receipts of ordinary turns, in milliseconds. */
  interval: number;
}

/** When requests merge, the receipt tells of the first of these that any of them has. */
const TELLING_FIRST = ["limit", "turn", "interrupt", "manual", "session-end", "session-start"];

/** What the worker's sandbox can be asked to do. */
export const WORKER_JOBS = { saveBatch, tell, tidy };

/** The files are saved while the transcript is still being read, outside the sandbox. */
let told = Promise.withResolvers<Words>();

/** Gives the batch that is under way the words for its document. */
function tell(words: Words): void {
  told.resolve(words);
}

/** Saves a step for each request, which mostly share one capture, and then any receipt that is due. */
async function saveBatch({ requests, interval }: Batch): Promise<void> {
  const { promise: words } = told = Promise.withResolvers();
  const { worktree, hash } = requests[0]!;
  using history = await WorktreeHistory.open({ store: Store.open() }, { worktree, create: true });
  const steps: Step[] = [];
  for (const request of requests) {
    const step = request.savedAs !== undefined
      ? history.journal!.log.at(request.savedAs)
      : await saveRequest(history, { request, words });
    if (step) steps.push(step);
    noteSpentWork(step?.files ?? 0);
  }
  const telling = TELLING_FIRST.map((trigger) => steps.findLast((step) => step.trigger === trigger))
    .find(Boolean);
  const last = steps.findLast(({ trigger }) => TELLING_FIRST.includes(trigger));
  if (telling && last) {
    const step = await noteStep(history, {
      step: telling.id === last.id ? telling : last,
      notes: (await words).notes,
    });
    const isOrdinary = steps.every(({ trigger }) =>
      !["limit", "manual", "session-end", "session-start"].includes(trigger)
    );
    if (!isOrdinary || !isThrottled(hash, interval)) await publishStep(history, step);
  }
  const { tool, at } = steps.at(-1) ?? {};
  if (tool) history.store.noteTime(tool, at);
  if (!history.store.needsMigration) await review(history);
  noteSpentWork(steps.at(-1)?.files ?? 0);
}

async function saveRequest(
  history: WorktreeHistory,
  { request, words }: { request: HookRequest; words: Promise<Words> },
): Promise<Step> {
  const aimed = async (given: Target[] = []) => {
    const targets = await placeTargets(given);
    return aimAt(history.worktree, { request: { ...request, targets }, isOrigin: true });
  };
  const aim = await aimed(request.targets);
  const withTranscript = async () => {
    const named = await aimed((await words).edited.map((path) => ({ kind: "path", path })));
    return [...aim.edited, ...named.edited];
  };
  const event = { ...eventOf(request), byWorker: true };
  const { step, captured } = await saveStep(history, {
    event,
    targets: request.trigger === "before-call" ? aim.targets : [],
    edited: request.payload ? withTranscript : aim.edited,
    automatic: true,
  });
  if (request.trigger === "after-call") {
    await saveReached(history, { event, found: captured?.worktreesInTargets });
  }
  return step;
}

/** Migrates, compacts and thins the store, as far as any of that is due. */
async function tidy(): Promise<void> {
  const store = await openStore();
  sweepScratch(store);
  if (isUpkeepDue(store)) await (await import("../history/prune.ts")).upkeep(store);
}

/** Whether an ordinary turn comes too soon after a receipt that is still whole. */
function isThrottled(hash: string, interval: number): boolean {
  const receipt = peekReceipt(hash) ?? {};
  const age = Date.now() - Date.parse(String(receipt.savedAt));
  // A time in the future means that the clock has jumped back.
  return age >= 0 && age < interval && !receipt.baseline && hasFiles(receipt);
}
