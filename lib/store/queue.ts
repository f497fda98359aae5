// Hooks leave requests here and a few workers drain them, so a busy machine only delays a save.
import { ifExists, listNames, makePrivateFolder, remove, rename } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { isLocked, tryLock } from "../system/lock.ts";

const SLOTS = ["1", "2", "3"];
/** Identities share 256 lock files, which then never need removing. */
const LOCK_NAME_LENGTH = 2;
/** A hook takes milliseconds between writing a request and naming it. */
const TORN_REQUEST_AGE = 10_000;

let sent = 0;

/** A path in the queue, or the queue itself. */
export function queuePath(...names: string[]): string {
  return statePath("queue", ...names);
}

/** Adds a request for the identity that `hash` names. It appears whole or not at all. */
export function enqueue(request: { hash: string }): void {
  makePrivateFolder(queuePath("locks"));
  const path = queuePath(`${Date.now()}-${Deno.pid}.${sent++}-${request.hash}`);
  try {
    Deno.writeTextFileSync(`${path}.tmp`, JSON.stringify(request), { mode: 0o600 });
    rename(`${path}.tmp`, `${path}.json`);
  } catch (error) {
    remove(`${path}.tmp`);
    throw error;
  }
}

/** The files of the waiting requests by identity, the longest waiting first. */
export function waitingRequests(): Map<string, string[]> {
  const paths = listNames(queuePath()).filter((name) => name.endsWith(".json"))
    .map((name) => queuePath(name));
  return Map.groupBy(paths, (path) => path.slice(-69, -5));
}

/** Takes one of the machine's few worker slots, if one is free. */
export function takeSlot(): Disposable | undefined {
  // A worker that is started only to tidy up can come before the first request.
  makePrivateFolder(queuePath("locks"));
  for (const slot of SLOTS) {
    const taken = tryLock(queuePath("locks", `slot-${slot}`));
    if (taken) return taken;
  }
}

/** The lock that a worker holds while it saves an identity. */
export function identityLock(hash: string): string {
  return queuePath("locks", hash.slice(0, LOCK_NAME_LENGTH));
}

/**
 * Whether a new worker could start on an identity now. If not, the worker in the way will come to
 * it: each looks at the queue again after letting go of its locks.
 */
export function needsWorker(hash: string): boolean {
  if (isLocked(identityLock(hash))) return false;
  using slot = takeSlot();
  return slot !== undefined;
}

/** Removes the requests of hooks that were killed while writing them. */
export function sweepTornRequests(): void {
  for (const name of listNames(queuePath()).filter((name) => name.endsWith(".tmp"))) {
    const written = ifExists(() => Deno.statSync(queuePath(name)).mtime?.getTime()) ?? 0;
    if (Math.abs(Date.now() - written) > TORN_REQUEST_AGE) remove(queuePath(name));
  }
}
