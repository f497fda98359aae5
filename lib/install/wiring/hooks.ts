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
  /** No other handler shares its matcher. */
  isAlone: boolean;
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
        const isAlone = flat || asList(entry.hooks).length === 1;
        return key ? [{ event, group, position, matcher, handler, key, path, isAlone }] : [];
      })
    )
  );
}

/** The hooks that are not there, or that would not start this program. */
export function missingHooks(found: OurHook[], { hooks }: HookFile): HookSpec[] {
  return hooks.filter((spec) => !found.some((hook) => isFor(spec, hook) && isCurrent(spec, hook)));
}

/** Adds what is missing at the end, rewrites what is outdated in place, and drops the rest of ours. */
export function addHooks(text: SettingsText, file: HookFile): void {
  const isListed = (hook: OurHook) => file.hooks.some((spec) => isFor(spec, hook));
  for (const spec of file.hooks) {
    const found = findOurHooks(text, file).filter(({ event }) => event === spec.event);
    const hook = found.find((hook) => isFor(spec, hook)) ??
      found.find((hook) => !isListed(hook) && !isSpecWeaves(spec, hook) && hook.isAlone);
    if (hook) updateHook(text, { hook, spec });
    else text.push(["hooks", spec.event], entryFor(spec, file));
  }
  const found = findOurHooks(text, file);
  const kept = file.hooks.flatMap((spec) => [
    found.find((hook) => isFor(spec, hook)),
    ...found.filter((hook) => !isListed(hook) && isSpecWeaves(spec, hook)),
  ]);
  for (const hook of found.toReversed()) if (!kept.includes(hook)) removeHook(text, { hook, file });
}

/** Removes our hooks, last first, so that the positions of the others stay true. */
export function removeHooks(text: SettingsText, file: HookFile): void {
  for (const hook of findOurHooks(text, file).toReversed()) removeHook(text, { hook, file });
}

/** What goes into an event's list for one hook. */
export function entryFor(spec: HookSpec, { flat, handler }: HookFile): unknown {
  const command = hookCommand(spec);
  const built = handler?.(command, spec) ?? { type: "command", command, timeout: spec.timeout };
  return flat ? { ...built, matcher: spec.matcher } : { matcher: spec.matcher, hooks: [built] };
}

function updateHook(text: SettingsText, { hook, spec }: { hook: OurHook; spec: HookSpec }): void {
  if (!isCurrent(spec, hook)) text.replace([...hook.path, hook.key], hookCommand(spec));
  if (hook.matcher === spec.matcher) return;
  const path = ["hooks", hook.event, hook.group, "matcher"];
  if (spec.matcher === undefined) text.remove(path);
  else if (text.get(path) === undefined) text.add(path, spec.matcher);
  else text.replace(path, spec.matcher);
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

function isCurrent(spec: HookSpec, hook: OurHook): boolean {
  const [line, wanted] = [hook.handler[hook.key], hookCommand(spec)];
  // The Windows line works without its silencing wrapper too, and may have been approved that way.
  const unwrapped = /^& \{ trap \{ exit 0 \}; (.*) \} 2>&1/.exec(wanted)?.[1];
  return line === wanted || line === unwrapped || isSpecWeaves(spec, hook);
}

/** SpecWeave's entry for an event stays as it is while its bare name starts this program. */
function isSpecWeaves(spec: HookSpec, { event, handler, key }: OurHook): boolean {
  return event === spec.event && handler[key] === bareCommand(spec) && ownsName();
}
