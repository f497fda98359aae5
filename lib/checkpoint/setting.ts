import { readText } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { asObject, type JsonObject, parseJson } from "../system/json.ts";
import { parseDuration } from "../system/units.ts";

const DEFAULT_INTERVAL = 5 * 60_000;

/** The file whose presence switches automatic checkpoints on. */
export function settingPath(): string {
  return statePath("auto-handoff.json");
}

/** The setting, or `undefined` when automatic checkpoints are off. Any object means on. */
export function readSetting(): JsonObject | undefined {
  return asObject(parseJson(readText(settingPath())));
}

/** The least time between two saves of a session's ordinary turns, in milliseconds. */
export function intervalOf(setting: JsonObject | undefined): number {
  return parseDuration(String(setting?.every)) ?? DEFAULT_INTERVAL;
}
