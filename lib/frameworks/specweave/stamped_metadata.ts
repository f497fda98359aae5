import { asObject, parseJson } from "../../system/json.ts";
import type { Frameworks } from "../../transfer/frameworks.ts";

/** An increment's metadata, whose times and status change with an append to its ledger. */
export const STAMPED_METADATA: Frameworks["stamped"] = {
  includes: (path) => /(^|\/)\.specweave\/increments\/[^/]+\/metadata\.json$/.test(path),
  isOnlyStamp(beforeText, afterText) {
    const [before, after] = [withoutTimes(beforeText), withoutTimes(afterText)];
    const started = after.status === "active" ? { ...before, status: "active" } : before;
    return JSON.stringify(started) === JSON.stringify(after);
  },
};

function withoutTimes(text: string): Record<string, unknown> {
  const { updated: _, lastActivity: __, ...rest } = asObject(parseJson(text)) ?? { text };
  return rest;
}
