// The worker outside the sandbox: it takes requests, keeps the deadline and records failures.

import { messageOf } from "../system/failure.ts";
import { exists, ifExists, listNames, readText, remove } from "../system/files.ts";
import { homeDir, IS_WINDOWS } from "../system/home.ts";
import { asObject, parseJson } from "../system/json.ts";
import { tryLock } from "../system/lock.ts";
import { outlasts } from "../system/time.ts";
import { formatDuration } from "../system/units.ts";
import { clearError, recordError } from "../store/last_error.ts";
import {
  type HookTrigger,
  identityLock,
  needsWorker,
  queuePath,
  type SaveRequest,
  startWorker,
  takeSlot,
  waitingRequests,
} from "./queue.ts";
import { Sandbox } from "./sandbox.ts";
import { intervalOf, readSetting } from "../store/setting.ts";
import { backOff, isThrottled } from "./throttle.ts";

/** When requests merge, the first of these that any of them has names the save. */
const TELLING_FIRST: HookTrigger[] = ["limit", "turn", "session-end", "session-start"];
/** A hook takes milliseconds between writing a request and naming it. */
const TORN_REQUEST_AGE = 10_000;

/** Saves what is queued, then returns. At the deadline it ends this process and its children. */
export async function runWorker(): Promise<void> {
  using stack = new DisposableStack();
  let sandbox: Sandbox | undefined;
  const openSandbox = () => sandbox ??= stack.use(new Sandbox());
  do {
    if (await drainQueue(openSandbox) === "timed out") {
      if (hasWork()) startWorker();
      return killProcessTree();
    }
  } while (hasWork());
  sweepTornRequests();
}

function hasWork(): boolean {
  return waitingRequests().keys().some(needsWorker);
}

async function drainQueue(openSandbox: () => Sandbox): Promise<"timed out" | undefined> {
  using slot = takeSlot();
  for (const hash of slot ? waitingRequests().keys() : []) {
    using identity = tryLock(identityLock(hash));
    // Read again: more may have come, or another worker may have been here.
    const files = identity && waitingRequests().get(hash);
    if (!files) continue;
    try {
      const requests = files.flatMap((file) => asObject(parseJson(readText(file))) ?? []);
      if (await serve(requests as unknown as SaveRequest[], openSandbox)) return "timed out";
    } finally {
      // Only now, so that the next worker takes over from one that was killed.
      files.forEach(remove);
    }
  }
}

/** Makes one save for all of an identity's requests, and says whether it ran out of time. */
async function serve(requests: SaveRequest[], openSandbox: () => Sandbox): Promise<boolean> {
  const setting = readSetting();
  if (!requests[0] || !setting) return false;
  const { hash, worktree } = requests[0];
  const onlyTurns = requests.every(({ trigger }) => trigger === "turn");
  if (!exists(worktree) || (onlyTurns && isThrottled(hash, intervalOf(setting)))) return false;
  let isLate = false;
  try {
    const sandbox = openSandbox();
    // Loaded while the sandbox loads its own code.
    const { limits: { deadline }, problem } = (await import("../store/limits.ts")).readLimits();
    if (await outlasts(saveAll(requests, sandbox), deadline)) {
      isLate = true;
      backOff(hash);
      throw new Error(`The save was stopped at its deadline of ${formatDuration(deadline)}`);
    }
    if (problem) throw problem;
    clearError(worktree);
  } catch (error) {
    recordError(worktree, messageOf(error));
  }
  return isLate;
}

async function saveAll(requests: SaveRequest[], sandbox: Sandbox): Promise<void> {
  const { payload: _, ...newest } = requests.at(-1)!;
  const trigger = TELLING_FIRST.find((one) => requests.some(({ trigger }) => trigger === one))!;
  await sandbox.run("saveSession", {
    input: { ...newest, trigger },
    // This thread would be idle, and nothing that goes wrong here may stop the save.
    later: import("../document/read_session.ts").then(({ readSession }) => readSession(requests))
      .catch(() => undefined),
  });
  // FlowDeck's files are outside the folder that the sandbox may write to.
  if (!exists(`${homeDir()}/.fd-plan`)) return;
  const { checkpointIfPlanned } = await import("../frameworks/flowdeck/checkpoint.ts");
  await checkpointIfPlanned(newest.directory);
}

function killProcessTree(): void {
  if (!IS_WINDOWS) return Deno.kill(-Deno.pid, "SIGKILL");
  new Deno.Command("taskkill", { args: ["/pid", String(Deno.pid), "/t", "/f"] }).outputSync();
}

function sweepTornRequests(): void {
  for (const name of listNames(queuePath()).filter((name) => name.endsWith(".tmp"))) {
    const written = ifExists(() => Deno.statSync(queuePath(name)).mtime?.getTime()) ?? 0;
    if (Math.abs(Date.now() - written) > TORN_REQUEST_AGE) remove(queuePath(name));
  }
}
