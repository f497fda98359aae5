import { readText } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { asObject, parseJson } from "../system/json.ts";

/** The latest automatic save that failed. */
export interface LastError {
  at: string;
  cwd: string;
  message: string;
}

/** The file is written in place at this size, so a full disk can still be reported. */
const FILE_SIZE = 4096;
const MAX_FIELD_LENGTH = 600;

/** The failure to show in `status`, unless that worktree has been saved since. */
export function readLastError(): LastError | null {
  const { at, cwd, message } = asObject(parseJson(readText(statePath("last-error.json")))) ?? {};
  return at === undefined ? null : { at: String(at), cwd: String(cwd), message: String(message) };
}

/** Records a failure. */
export function recordError(cwd: string, message: string): void {
  const at = new Date().toISOString();
  write({ at, cwd: cwd.slice(0, MAX_FIELD_LENGTH), message: message.slice(0, MAX_FIELD_LENGTH) });
}

/** Forgets the failure of a worktree that has now been saved. */
export function clearError(cwd: string): void {
  if (readLastError()?.cwd === cwd.slice(0, MAX_FIELD_LENGTH)) write(null);
}

/** Sets aside the space for a failure. */
export function reserveErrorFile(): void {
  if (!readLastError()) write(null);
}

function write(error: LastError | null): void {
  const bytes = new Uint8Array(FILE_SIZE).fill(" ".charCodeAt(0));
  new TextEncoder().encodeInto(JSON.stringify(error), bytes);
  using file = Deno.openSync(statePath("last-error.json"), {
    write: true,
    create: true,
    mode: 0o600,
  });
  file.writeSync(bytes);
}
