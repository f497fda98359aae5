import { asObject } from "../../system/json.ts";
import { ownsName } from "../../store/program.ts";
import type { HookFile, HookSpec, PlacedHook } from "../../tools/tool.ts";
import { bareCommand, hookCommand, isOurCommand } from "./hook_command.ts";
import type { JsonPath } from "./json_text.ts";
import type { SettingsText } from "./settings_text.ts";

/** One of our hooks in a file. */
export interface OurHook extends PlacedHook {
  /** The way to the handler. */
  path: JsonPath;
  /** The handler's key that holds the command. */
  key: string;
}

const COMMAND_KEYS = ["command", "bash", "powershell"];

/** Our hooks in a file, SpecWeave's among them, in the file's order. */
export function findOurHooks(text: SettingsText, { flat, hooks }: HookFile): OurHook[] {
  text.expect(["hooks"], "object");
  for (const { event } of hooks) text.expect(["hooks", event], "array");
  const asList = (value: unknown) =>
    Array.isArray(value) ? value.map((item) => asObject(item) ?? {}) : [];
  return Object.entries(asObject(text.get(["hooks"])) ?? {}).flatMap(([event, groups]) =>
    asList(groups).flatMap((entry, group) =>
      (flat ? [entry] : asList(entry.hooks)).flatMap((handler, position) => {
        const key = COMMAND_KEYS.find((key) => isOurCommand(handler[key]));
        const matcher = typeof entry.matcher === "string" && entry.matcher
          ? entry.matcher
          : undefined;
        const path = ["hooks", event, group, ...flat ? [] : ["hooks", position]];
        return key ? [{ event, group, position, matcher, handler, key, path }] : [];
      })
    )
  );
}

/** The hooks that are not there, or that would not start this program. */
export function missingHooks(found: OurHook[], { hooks }: HookFile): HookSpec[] {
  return hooks.filter((spec) => !found.some((hook) => isFor(spec, hook) && isCurrent(spec, hook)));
}

/** Adds what is missing at the end, rewrites what is outdated in place, and drops duplicates. */
export function addHooks(text: SettingsText, file: HookFile): void {
  for (const spec of file.hooks) {
    const [hook, ...duplicates] = findOurHooks(text, file).filter((hook) => isFor(spec, hook));
    if (!hook) text.push(["hooks", spec.event], entryFor(spec, file));
    else if (!isCurrent(spec, hook)) text.replace([...hook.path, hook.key], hookCommand(spec));
    for (const duplicate of duplicates.toReversed()) removeHook(text, { hook: duplicate, file });
  }
}

/** Removes our hooks, last first, so that the positions of the others stay true. */
export function removeHooks(text: SettingsText, file: HookFile): void {
  for (const hook of findOurHooks(text, file).toReversed()) removeHook(text, { hook, file });
}

/** What goes into an event's list for one hook. */
export function entryFor(spec: HookSpec, { flat, handler }: HookFile): unknown {
  const command = hookCommand(spec);
  const built = handler?.(command, spec) ?? { type: "command", command, timeout: spec.timeout };
  return flat ? built : { matcher: spec.matcher, hooks: [built] };
}

function removeHook(text: SettingsText, { hook, file }: { hook: OurHook; file: HookFile }): void {
  if (file.flat) return text.remove(hook.path);
  const groupPath = ["hooks", hook.event, hook.group];
  const length = (path: JsonPath) => (text.get(path) as unknown[]).length;
  const handlers = length([...groupPath, "hooks"]);
  if (handlers > 1) {
    // Taking ours from before the user's would untrust theirs; without the setting it does nothing.
    if (!file.positional || hook.position === handlers - 1) text.remove(hook.path);
  } else if (file.positional && hook.group < length(["hooks", hook.event]) - 1) {
    // An empty group keeps its place, and with it the approval of the groups after it.
    text.replace([...groupPath, "hooks"], []);
  } else text.remove(groupPath);
}

function isFor({ event, matcher }: HookSpec, hook: OurHook): boolean {
  return hook.event === event && hook.matcher === matcher;
}

function isCurrent(spec: HookSpec, { handler, key }: OurHook): boolean {
  return handler[key] === hookCommand(spec) || (handler[key] === bareCommand(spec) && ownsName());
}
