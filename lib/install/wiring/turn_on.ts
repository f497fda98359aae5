import { reserveErrorFile } from "../../store/last_error.ts";
import { settingPath } from "../../store/setting.ts";
import { editFile } from "../../system/edit_file.ts";
import { isFolder, readText } from "../../system/files.ts";
import { lockNamed } from "../../store/named_lock.ts";
import { sha256 } from "../../system/sha256.ts";
import { formatDuration } from "../../system/units.ts";
import type { HookFile, Tool } from "../../tools/tool.ts";
import { TOOLS } from "../../tools/tools.ts";
import { attempt, type FileProblem } from "./file_problem.ts";
import { type GeneratedFile, generatedFiles } from "./generated_files.ts";
import { addHooks, entryFor } from "./hooks.ts";
import { SettingsText } from "./settings_text.ts";
import { wrapStatusLine } from "./status_line.ts";
import { wantedHookFile } from "./steps.ts";
import { isUnedited, removeGenerated } from "./turn_off.ts";
import { WiringRecord } from "./wiring_record.ts";

/** Options of {@linkcode turnOn}. */
export interface TurnOnOptions {
  /** The receipt's throttle in milliseconds; the present one stays unless given. */
  every?: number | undefined;
  /** Whether to save around tool calls; the present choice stays unless given. */
  steps?: boolean | undefined;
  statusLine?: boolean | undefined;
}

/** Wires every tool that is installed. A file that cannot be edited does not stop the others. */
export async function turnOn(
  { every, steps, statusLine }: TurnOnOptions = {},
): Promise<FileProblem[]> {
  using _alone = await lockNamed(settingPath());
  const record = new WiringRecord();
  // Without this mode, SpecWeave 3.0.7 and later would ask the model to stop.
  record.setting.mode = "checkpoint";
  record.setting.since ??= new Date().toISOString();
  if (every !== undefined) record.setting.every = formatDuration(every);
  if (steps === true) delete record.setting.steps;
  if (steps === false) record.setting.steps = false;
  await record.save();
  reserveErrorFile();
  const problems: FileProblem[] = [];
  for (const tool of TOOLS) {
    const { setup } = tool;
    if (!setup || !(setup.always || isFolder(setup.folder()))) continue;
    const file = wantedHookFile(tool, record.setting);
    if (file) {
      const path = `${setup.folder()}/${file.name}`;
      const wraps = statusLine && setup.hasStatusLine;
      const problem = await attempt(path, () => wireHooks(path, { tool, file, record, wraps }));
      if (problem) {
        problems.push(problem.isUnwritable ? { ...problem, hint: whatToAdd(file) } : problem);
      }
    }
    for (const generated of generatedFiles(tool, record.setting)) {
      const problem = await attempt(
        generated.path,
        () => writeGenerated(generated, { tool, record }),
      );
      if (problem) problems.push(problem);
    }
  }
  return problems;
}

async function wireHooks(
  path: string,
  { tool, file, record, wraps }: {
    tool: Tool;
    file: HookFile;
    record: WiringRecord;
    wraps: boolean | undefined;
  },
): Promise<void> {
  await editFile(path, async (found) => {
    const text = new SettingsText(found, {
      ...file,
      originals: record.track(path, tool.name).originals,
    });
    addHooks(text, file);
    if (wraps) wrapStatusLine(text, record.setting);
    await record.save();
    return text.text;
  });
}

async function writeGenerated(
  file: GeneratedFile,
  { tool, record }: { tool: Tool; record: WiringRecord },
) {
  const { path, text, essential, wanted } = file;
  if (!wanted) return await removeGenerated(path, { text, record });
  // A command of the same name that is not ours is FlowDeck's or the user's.
  if (!essential && readText(path) !== undefined && !await isUnedited(path, { text, record })) {
    return;
  }
  const tracked = record.track(path, tool.name);
  await record.save();
  await editFile(path, () => text);
  tracked.sha256 = await sha256(text);
  await record.save();
}

function whatToAdd(file: HookFile): string {
  const events = Object.entries(Object.groupBy(file.hooks, ({ event }) => event))
    .map(([event, specs]) => [event, specs!.map((spec) => entryFor(spec, file))]);
  return `Make it writable, or add this under "hooks" where it is managed: ${
    JSON.stringify(Object.fromEntries(events))
  }`;
}
