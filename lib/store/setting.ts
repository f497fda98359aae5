import { readText } from "../system/files.ts";
import { statePath, tildePath } from "../system/home.ts";
import { asObject, type JsonObject, parseJson } from "../system/json.ts";
import { parseDuration } from "../system/units.ts";

const DEFAULT_INTERVAL = 5 * 60_000;

/** The file whose presence switches automatic checkpoints on. */
export function settingPath(): string {
  return statePath("auto-handoff.json");
}

/** The setting, or `undefined` when automatic checkpoints are off. An unreadable one means on. */
export function readSetting(): JsonObject | undefined {
  const text = readText(settingPath());
  if (text !== undefined) return asObject(parseJson(text)) ?? {};
}

/** What is wrong with the setting's file, if anything. */
export function settingProblem(): string | undefined {
  const text = readText(settingPath());
  if (text === undefined || asObject(parseJson(text))) return;
  return `${tildePath(settingPath())} is not a JSON object, so saving goes on with the defaults`;
}

/** The least time between two saves of a session's ordinary turns, in milliseconds. */
export function intervalOf(setting: JsonObject | undefined): number {
  return parseDuration(String(setting?.every)) ?? DEFAULT_INTERVAL;
}
