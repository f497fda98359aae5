import { exists, makePrivateFolder, readText } from "../system/files.ts";
import { asObject, type JsonObject, parseJson } from "../system/json.ts";
import { checkpointsPath } from "../store/identity.ts";

/** An identity's receipt, unchecked, for paths that cannot afford a schema. */
export function peekReceipt(hash: string): JsonObject | undefined {
  return asObject(parseJson(readText(checkpointsPath(hash, "current.json"))));
}

/** Whether an ordinary turn comes too soon after a save that is still whole, or after a timeout. */
export function isThrottled(hash: string, interval: number): boolean {
  const isRecent = (time: unknown) => {
    const age = Date.now() - Date.parse(String(time));
    // A time in the future means that the clock has jumped back.
    return age >= 0 && age < interval;
  };
  const { savedAt, baseline, docPath, diffPath } = peekReceipt(hash) ?? {};
  if (isRecent(savedAt) && !baseline && exists(String(docPath)) && exists(String(diffPath))) {
    return true;
  }
  return isRecent(readText(checkpointsPath(hash, "timed-out")));
}

/** Makes a timeout use up the throttle, so that a slow worktree is not tried on every turn. */
export function backOff(hash: string): void {
  makePrivateFolder(checkpointsPath(hash));
  Deno.writeTextFileSync(checkpointsPath(hash, "timed-out"), new Date().toISOString(), {
    mode: 0o600,
  });
}
