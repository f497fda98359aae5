import type { JsonObject } from "../../system/json.ts";
import type { Moment } from "../../tools/event.ts";
import type { HookFile, Tool } from "../../tools/tool.ts";

/** Whether the setting asks for the hooks around tool calls. */
export function savesSteps(setting: JsonObject | undefined): boolean {
  return setting?.steps !== false;
}

/** Whether the setting asks for a save at this moment. */
export function isWanted(moment: Moment, setting: JsonObject | undefined): boolean {
  return savesSteps(setting) || (moment !== "before-call" && moment !== "after-call");
}

/** A tool's hook file, with only the hooks that the setting asks for. */
export function wantedHookFile(
  { setup }: Tool,
  setting: JsonObject | undefined,
): HookFile | undefined {
  const file = setup?.hookFile;
  return file && { ...file, hooks: file.hooks.filter(({ moment }) => isWanted(moment, setting)) };
}
