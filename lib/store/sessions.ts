// What hooks remember of a session between its events.
import { ifExists, makePrivateFolder, readText } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { asObject, parseJson } from "../system/json.ts";
import type { Identity } from "./identity.ts";

/** An identity, and the folder in its worktree where the session works. */
export interface Place extends Identity {
  directory: string;
}

/** Where a session started. It holds the hash too, since working that out is a tenth of a hook's time. */
export function recallStart(sessionId: string): Place | undefined {
  const start = asObject(parseJson(readText(sessionsPath(`${sessionId}.json`))));
  const isWhole = [start?.worktree, start?.directory].every((path) => typeof path === "string") &&
    start?.sessionId === sessionId && /^[0-9a-f]{64}$/.test(`${start.hash}`);
  if (isWhole) return start as unknown as Place;
}

/** Notes where a session started. */
export function rememberStart(start: Place): void {
  write(`${start.sessionId}.json`, JSON.stringify(start));
}

/** When an identity's save last ran into its deadline, in milliseconds. */
export function lastTimeout(hash: string): number | undefined {
  return ifExists(() => Deno.statSync(sessionsPath(`${hash}.timed-out`)).mtime?.getTime());
}

/** Notes that it just has. */
export function noteTimeout(hash: string): void {
  write(`${hash}.timed-out`, "");
}

/** A path among the sessions' files, or their folder. */
export function sessionsPath(...names: string[]): string {
  return statePath("sessions", ...names);
}

function write(name: string, text: string): void {
  makePrivateFolder(sessionsPath());
  Deno.writeTextFileSync(sessionsPath(name), text, { mode: 0o600 });
}
