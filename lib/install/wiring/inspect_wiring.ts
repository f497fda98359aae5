import { isFolder, readText } from "../../system/files.ts";
import { tildePath } from "../../system/home.ts";
import type { JsonObject } from "../../system/json.ts";
import { readStrict } from "../../system/read_strict.ts";
import type { Moment } from "../../tools/event.ts";
import type { HookFile, HookSpec, Tool } from "../../tools/tool.ts";
import { attempt } from "./file_problem.ts";
import { generatedFiles } from "./generated_files.ts";
import { findOurHooks, missingHooks } from "./hooks.ts";
import { SettingsText } from "./settings_text.ts";
import { isWanted, wantedHookFile } from "./steps.ts";

/** Whether a tool will run our hooks. */
export interface Wiring {
  state: "ok" | "absent" | "missing" | "untrusted" | "disabled" | "unreadable";
  detail?: string | undefined;
  fix?: string | undefined;
  /** The events that are missing, untrusted or disabled. */
  events?: string[];
  /** The moments at which a hook of ours will run, as things stand. */
  moments: Moment[];
}

interface Context {
  setting: JsonObject | undefined;
  worktree: string | undefined;
}

const TURN_ON = "Run `specweave auto-handoff on`";

/** Reads a tool's files. One that cannot be read is a finding, not an error. */
export async function inspectWiring(tool: Tool, context: Context): Promise<Wiring> {
  const folder = tool.setup!.folder();
  const file = wantedHookFile(tool, context.setting);
  const path = file ? `${folder}/${file.name}` : folder;
  let wiring: Wiring = { state: "absent", moments: [] };
  const problem = await attempt(path, async () => {
    if (!isFolder(folder)) return;
    wiring = file
      ? await inspectHooks(tool, { ...context, file, path })
      : inspectFiles(tool, context);
  });
  if (!problem) return wiring;
  return { state: "unreadable", detail: problem.message, fix: problem.hint, moments: [] };
}

function inspectFiles(tool: Tool, { setting }: Context): Wiring {
  const stale = generatedFiles(tool, setting)
    .find(({ path, text, essential }) => essential && readText(path) !== text);
  if (stale) {
    const detail = `${tildePath(stale.path)} is missing or outdated`;
    return { state: "missing", detail, fix: TURN_ON, moments: [] };
  }
  const moments = tool.setup?.fileMoments?.filter((moment) => isWanted(moment, setting)) ?? [];
  return { state: "ok", moments };
}

async function inspectHooks(
  { title, setup }: Tool,
  { file, path, worktree }: Context & { file: HookFile; path: string },
): Promise<Wiring> {
  const found = readStrict(path);
  const text = new SettingsText(found, { ...file, originals: {} });
  const hooks = findOurHooks(text, file);
  const missing = missingHooks(hooks, file);
  const rejection = whyRejected(found ?? "", { text, file });
  const obstacle = hooks.length > 0 && !rejection
    ? await setup?.findObstacle?.({ settings: text.settings, hooks, worktree })
    : undefined;
  // An obstacle that names no events stops them all.
  const isStopped = ({ event }: HookSpec) =>
    rejection || (obstacle && (obstacle.events?.includes(event) ?? true));
  const running = file.hooks.filter((spec) => !missing.includes(spec) && !isStopped(spec));
  const moments = [...new Set(running.map(({ moment }) => moment))];
  if (missing.length > 0) {
    const events = [...new Set(missing.map(({ event }) => event))];
    const detail = `no hook for ${events.join(", ")}`;
    return { state: "missing", detail, events, fix: TURN_ON, moments };
  }
  if (rejection) {
    const detail = `${title} rejects ${tildePath(path)}: it has ${rejection}`;
    return { state: "unreadable", detail, fix: "Remove that from the file", moments };
  }
  return { state: "ok", ...obstacle, moments };
}

function whyRejected(
  found: string,
  { text, file }: { text: SettingsText; file: HookFile },
): string | undefined {
  if (!file.bom && found.startsWith("\uFEFF")) return "a byte order mark (BOM)";
  const key = Object.keys(text.settings).find((key) => file.allowedKeys?.includes(key) === false);
  return key && `the key "${key}"`;
}
