// The save before a call, a prompt or a subagent's end. The tool is waiting, so time is rationed.
import { toGitPath } from "../git/git_path.ts";
import { saveStep, saveTargets } from "../history/save_step.ts";
import { isTooSlow } from "../history/waits.ts";
import { WorktreeHistory } from "../history/worktree_history.ts";
import { locate } from "../snapshot/snapshot.ts";
import type { Step } from "../snapshot/step.ts";
import { clearError, recordError } from "../store/last_error.ts";
import { identify } from "../store/identity.ts";
import { Store } from "../store/store.ts";
import { messageOf } from "../system/failure.ts";
import { after } from "../system/time.ts";
import { eventOf, type HookRequest } from "./request.ts";
import { type Outcome, saveElsewhere } from "./save_elsewhere.ts";
import { aimAt, placeTargets, worktreesIn } from "./targets.ts";

/**
 * Milliseconds from the hook's start: to stop reading files, to give git up, to take up no more
 * worktrees, and to stop reading targets.
 */
const TIME = { files: 1900, git: 2200, elsewhere: 2450, targets: 2600 };
const NOT_WHOLE = "there was time only for part of it";

interface Saving {
  store: Store;
  /** The hook's start, as a `performance.now()` of this thread. */
  began: number;
  signal: AbortSignal;
  /** The worktrees that have been taken up, and the requests that a worker has to finish. */
  seen: Set<string>;
  late: HookRequest[];
}

/** Saves each place and the worktrees that its call aims at. Gives the requests that are left to a worker. */
export async function saveWhileWaiting(
  { requests, startedAt }: { requests: HookRequest[]; startedAt: number },
): Promise<HookRequest[]> {
  const began = startedAt - performance.timeOrigin;
  const limit = new AbortController();
  using _timer = after(began + TIME.git - performance.now(), () => limit.abort());
  const saving: Saving = {
    store: Store.open(),
    began,
    signal: limit.signal,
    seen: new Set(requests.map(({ worktree }) => worktree)),
    late: [],
  };
  const named = requests[0]!.targets ?? [];
  // A git that hangs over `git clean` must not cost the line's other targets.
  const targets = await unlessAborted(placeTargets(named, limit.signal), limit.signal) ??
    await placeTargets(named.map((one) => one.kind === "git-clean" ? { ...one, args: [] } : one));
  await Promise.all(requests.map(async (given, at) => {
    const request = { ...given, targets };
    const outcome = await save(request, { ...saving, isOrigin: at === 0 });
    await Promise.all([outcome.finish?.(), goOn(outcome, { request, saving })]);
  }));

  return saving.late;
}

/** `isOrigin` is for the worktree where the call runs, which also takes what lies in no other. */
async function save(
  request: HookRequest,
  saving: Saving & { isOrigin: boolean },
): Promise<Outcome> {
  const { store, began, signal, isOrigin } = saving;
  const { worktree } = request;
  const { elsewhere, missed, isDoomed, isAtStake, ...aim } = aimAt(worktree, { request, isOrigin });
  const event = {
    ...eventOf(request),
    missed,
    elsewhere: elsewhere.length > 0 ? elsewhere : undefined,
  };
  const options = { ...aim, event, began, automatic: true, deadline: began + TIME.files };
  const inTime = async (commits?: "all") => {
    using history = await WorktreeHistory.open({ store, signal }, { worktree, create: true });
    if (!isTooSlow(history.journal!)) return await saveStep(history, { ...options, commits });
  };
  // With its `.git` gone, the commits that the remote has would be missing too.
  const withAllCommits = () =>
    unlessAborted(inTime("all"), signal).catch((error) => recordError(worktree, messageOf(error)));
  try {
    const saved = await unlessAborted(inTime(), signal);
    if (!saved || saved.step.late) saving.late.push(request);
    if (!saved) return await onlyTargets(NOT_WHOLE);
    clearError(worktree);
    const { step, captured } = saved;
    for (const { root } of captured?.repositories.values() ?? []) saving.seen.add(root);
    const hasAllCommits = captured?.snapshot.repositories
      .every(({ history, others }) => !history?.bases.length && !others?.bases.length);
    return {
      ...outcomeOf(step, { found: captured?.worktreesInTargets, whyNotWhole: NOT_WHOLE }),
      finish: isDoomed && !hasAllCommits ? withAllCommits : undefined,
    };
  } catch (error) {
    const reason = messageOf(error);
    recordError(worktree, reason);
    const failed = { reached: elsewhere, missed: [{ path: toGitPath(worktree), reason }] };
    return aim.targets.length > 0 ? await onlyTargets(reason).catch(() => failed) : failed;
  }

  async function onlyTargets(whyNotWhole: string): Promise<Outcome> {
    using history = await WorktreeHistory.open({ store }, { worktree, create: true });
    const deadline = began + TIME.targets;
    const found = worktreesIn(aim.targets, { root: worktree, limits: history.limits, deadline });
    return outcomeOf(await saveTargets(history, { ...options, deadline }), { found, whyNotWhole });
  }

  function outcomeOf(
    step: Step,
    { found = [], whyNotWhole }: { found: string[] | undefined; whyNotWhole: string },
  ): Outcome {
    const skips = step.late && isAtStake ? [{ path: "", reason: whyNotWhole }] : step.missed ?? [];
    return {
      step,
      reached: [...elsewhere, ...found],
      missed: skips.map(({ path, reason }) => ({
        path: toGitPath(locate(worktree, path)),
        reason,
      })),
    };
  }
}

/** Goes on from a place's own save to the worktrees that it has reached. */
function goOn(first: Outcome, { request, saving }: { request: HookRequest; saving: Saving }) {
  const { store, began, seen } = saving;
  return saveElsewhere(first, {
    seen,
    deadline: began + TIME.elsewhere,
    save: async (worktree) =>
      save({ ...request, ...await identify(worktree, request.sessionId), directory: worktree }, {
        ...saving,
        isOrigin: false,
      }),
    async note(fields) {
      if (!first.step) return;
      try {
        using _held = await store.share();
        (await store.find(request.worktree))?.log.annotate([{
          order: first.step.order,
          ...fields,
        }]);
      } catch (error) {
        // The saves matter more than the note of them.
        recordError(request.worktree, messageOf(error));
      }
    },
  });
}

/** What work gives, or `undefined` once the signal has ended it. A hung git's children can outlive it. */
async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  const aborted = new Promise<undefined>((resolve) =>
    signal.aborted ? resolve(undefined) : signal.addEventListener("abort", () => resolve(undefined))
  );
  return await Promise.race([
    work.catch((error) => signal.aborted ? undefined : Promise.reject(error)),
    aborted,
  ]);
}
