// The worker outside the sandbox: it takes requests, keeps the deadline and records failures.
import { EXTENSIONS } from "../frameworks/extensions.ts";
import { clearError, recordError } from "../store/last_error.ts";
import { readLimits } from "../store/limits.ts";
import {
  identityLock,
  needsWorker,
  sweepTornRequests,
  takeSlot,
  waitingRequests,
} from "../store/queue.ts";
import { lastTimeout, noteTimeout } from "../store/sessions.ts";
import { intervalOf, readSetting } from "../store/setting.ts";
import { encode } from "../system/bytes.ts";
import { messageOf } from "../system/failure.ts";
import { exists, remove } from "../system/files.ts";
import { homeDir, IS_WINDOWS } from "../system/home.ts";
import { tryLock } from "../system/lock.ts";
import { entryPoint } from "../system/self_command.ts";
import { delay, outlasts } from "../system/time.ts";
import { formatDuration } from "../system/units.ts";
import { readWords } from "./read_words.ts";
import { type HookRequest, startWorker, WORKER_COMMAND } from "./request.ts";
import { Sandbox } from "./sandbox.ts";
import type { WORKER_JOBS } from "./worker_jobs.ts";

type WorkerSandbox = Sandbox<typeof WORKER_JOBS>;
/** The way to the process that looks after a worker on Windows. */
type Pipe = Pick<Deno.FsFile, "writeSync">;

/** Compacting a large store takes far longer than a save may. */
const UPKEEP_DEADLINE = 30 * 60_000;
const LAST_CHANCES = ["limit", "session-end", "manual"];
/** Tells a worker on Windows that it has its hidden console. */
const HIDDEN = "--hidden";

/** Saves what is queued, tidies up, then returns. At a deadline it ends this process and its children. */
export async function runWorker(toParent: Pipe): Promise<void> {
  if (IS_WINDOWS && !Deno.args.includes(HIDDEN)) return await runHidden();
  // Loaded while the sandbox starts.
  const reading = import("./read_request.ts");
  using sandbox: WorkerSandbox = new Sandbox(entryPoint("main_sandbox"));
  const { readRequest } = await reading;

  do {
    if (await drainQueue(sandbox, readRequest) === "timed out") {
      return await killProcessTree(toParent);
    }
  } while (hasWork());
  sweepTornRequests();

  // No save waits for this: the slot is free again, and the next hook starts another worker.
  const tidying = sandbox.run("tidy", undefined).then(
    () => clearError(homeDir()),
    (error) => recordError(homeDir(), `Cannot tidy the store: ${messageOf(error)}`),
  );
  if (await outlasts(tidying, UPKEEP_DEADLINE)) await killProcessTree(toParent);
}

/** Leaves the work to a second process, whose gits open no windows. */
async function runHidden(): Promise<void> {
  const { runInHiddenConsole } = await import("../system/hidden_console.ts");
  const outcome = await runInHiddenConsole([WORKER_COMMAND, HIDDEN]);
  if (outcome === "killed" && hasWork()) startWorker();
}

function hasWork(): boolean {
  return waitingRequests().keys().some(needsWorker);
}

async function drainQueue(
  sandbox: WorkerSandbox,
  readRequest: (file: string) => HookRequest | undefined,
): Promise<"timed out" | undefined> {
  using slot = takeSlot();
  for (const hash of slot ? waitingRequests().keys() : []) {
    using identity = tryLock(identityLock(hash));
    // Read again: more may have come, or another worker may have been here.
    const files = identity && waitingRequests().get(hash);
    if (!files) continue;
    try {
      const requests = files.flatMap((file) => readRequest(file) ?? []).filter(isWanted);
      if (requests.length === 0) continue;
      if (await serve(requests, sandbox) === "timed out") return "timed out";
    } finally {
      // Only now, so that the next worker takes over from one that was killed.
      files.forEach(remove);
    }
  }
}

/** A worktree that has just run into the deadline is left alone for a while, but for last chances. */
function isWanted({ trigger, worktree, hash }: HookRequest): boolean {
  const setting = readSetting();
  const isResting = Math.abs(Date.now() - (lastTimeout(hash) ?? -Infinity)) < intervalOf(setting);
  return exists(worktree) && (setting !== undefined || trigger === "manual") &&
    (!isResting || LAST_CHANCES.includes(trigger));
}

async function serve(
  requests: HookRequest[],
  sandbox: WorkerSandbox,
): Promise<"timed out" | undefined> {
  const { hash, worktree, directory } = requests.at(-1)!;
  const { limits: { deadline }, problem } = readLimits();
  const save = async () => {
    const saving = sandbox.run("saveBatch", { requests, interval: intervalOf(readSetting()) });
    // Both end before the next batch begins, which must never be given this one's words.
    await Promise.allSettled([
      saving,
      readWords(requests).then((words) => sandbox.run("tell", words)),
    ]);
    await saving;
    // What the frameworks write lies outside the folder that the sandbox may write to.
    if (requests.some(({ payload }) => payload)) await EXTENSIONS.afterSave(directory);
  };
  try {
    if (await outlasts(save(), deadline)) {
      noteTimeout(hash);
      recordError(worktree, `The save was stopped at its deadline of ${formatDuration(deadline)}`);
      return "timed out";
    }
    if (problem) throw problem;
    clearError(worktree);
  } catch (error) {
    recordError(worktree, messageOf(error));
  }
}

/** Ends this process and all that it has started. A new worker takes what is left in the queue. */
async function killProcessTree(toParent: Pipe): Promise<void> {
  if (IS_WINDOWS) {
    toParent.writeSync(encode("kill\n"));
    // Its children can be found only for as long as this process lives.
    await delay(60_000);
    Deno.exit(1);
  }
  if (hasWork()) startWorker();
  Deno.kill(-Deno.pid, "SIGKILL");
}
