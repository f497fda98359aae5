// The save before a call, a prompt or a subagent's end. The tool is waiting, so time is rationed.
import { saveStep, saveTargets } from "../history/save_step.ts";
import { isTooSlow } from "../history/waits.ts";
import { WorktreeHistory } from "../history/worktree_history.ts";
import { clearError, recordError } from "../store/last_error.ts";
import { identify } from "../store/identity.ts";
import { Store } from "../store/store.ts";
import { messageOf } from "../system/failure.ts";
import { after } from "../system/time.ts";
import { eventOf, type HookRequest } from "./request.ts";
import { aimAt, placeTargets } from "./targets.ts";

/** Milliseconds from the hook's start: to stop reading files, to give git up, and to stop reading targets. */
const TIME = { files: 1900, git: 2200, targets: 2600 };
/** A glob can reach into any number of repositories. */
const MOST_ELSEWHERE = 16;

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
  const targets =
    await unlessAborted(placeTargets(requests[0]!.targets ?? [], limit.signal), limit.signal) ??
      [];
  await Promise.all(
    requests.map((request, at) => save({ ...request, targets }, { ...saving, isOrigin: at === 0 })),
  );

  return saving.late;
}

/** `isOrigin` is for the worktree where the call runs, which also takes what lies in no other. */
async function save(request: HookRequest, saving: Saving & { isOrigin: boolean }): Promise<void> {
  const { store, began, signal, isOrigin } = saving;
  const { worktree } = request;
  const { elsewhere, missed, isDoomed, ...aim } = aimAt(worktree, { request, isOrigin });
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
  try {
    const saved = await unlessAborted(inTime(), signal);
    if (!saved || saved.step.late) saving.late.push(request);
    if (saved) clearError(worktree);
    else await onlyTargets();
    const covered = saved?.captured?.repositories.values().map(({ root }) => root);
    for (const root of covered ?? []) saving.seen.add(root);
    await Promise.all([
      // With its `.git` gone, the commits that the remote has would be missing too.
      isDoomed && saved && unlessAborted(inTime("all"), signal),
      saveElsewhere([...elsewhere, ...saved?.captured?.worktreesInTargets ?? []], {
        request,
        saving,
      }),
    ]);
  } catch (error) {
    recordError(worktree, messageOf(error));
    if (aim.targets.length > 0) await onlyTargets().catch(() => {});
  }

  async function onlyTargets() {
    using history = await WorktreeHistory.open({ store }, { worktree, create: true });
    await saveTargets(history, { ...options, deadline: began + TIME.targets });
  }
}

async function saveElsewhere(
  worktrees: string[],
  { request, saving }: { request: HookRequest; saving: Saving },
) {
  const fresh = [...new Set(worktrees).difference(saving.seen)].slice(0, MOST_ELSEWHERE);
  for (const worktree of fresh) saving.seen.add(worktree);
  await Promise.all(
    fresh.map(async (worktree) =>
      save({ ...request, ...await identify(worktree, request.sessionId), directory: worktree }, {
        ...saving,
        isOrigin: false,
      })
    ),
  );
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
