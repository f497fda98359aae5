import { waitingRequests } from "../../store/queue.ts";
import { settingPath } from "../../store/setting.ts";
import { editFile } from "../../system/edit_file.ts";
import { isFolder, listNames, readText, remove } from "../../system/files.ts";
import { lockNamed } from "../../store/named_lock.ts";
import { sha256 } from "../../system/sha256.ts";
import { sweepBeside } from "../../system/write_atomic.ts";
import type { HookFile } from "../../tools/tool.ts";
import { TOOLS } from "../../tools/tools.ts";
import { attempt, type FileProblem } from "./file_problem.ts";
import { generatedFiles } from "./generated_files.ts";
import { removeHooks } from "./hooks.ts";
import { SettingsText } from "./settings_text.ts";
import { restoreStatusLine } from "./status_line.ts";
import { WiringRecord } from "./wiring_record.ts";

interface Generated {
  /** What we would write today. */
  text: string | undefined;
  record: WiringRecord;
}

/** Takes out all that `on` put in, wherever it was then, and deletes the setting. Checkpoints stay. */
export async function turnOff(): Promise<FileProblem[]> {
  using _alone = await lockNamed(settingPath());
  const record = new WiringRecord();
  const jobs = new Map<string, () => Promise<void>>();
  for (const tool of TOOLS) {
    const file = tool.setup?.hookFile;
    const recorded = Object.keys(record.files).filter((path) =>
      record.files[path]!.tool === tool.name
    );
    for (const path of [...recorded, ...file ? [`${tool.setup!.folder()}/${file.name}`] : []]) {
      const isHookFile = file && path.endsWith(`/${file.name}`);
      jobs.set(
        path,
        () =>
          isHookFile
            ? unwireHooks(path, { file, record })
            : removeGenerated(path, { text: undefined, record }),
      );
    }
    for (const { path, text } of generatedFiles(tool, record.setting)) {
      jobs.set(path, () => removeGenerated(path, { text, record }));
    }
  }
  const problems: FileProblem[] = [];
  for (const [path, job] of jobs) {
    problems.push(...[await attempt(path, job)].filter((problem) => problem !== undefined));
  }
  const folders = Object.values(record.files).flatMap(({ folders }) => folders);
  for (const folder of folders.sort((a, b) => b.length - a.length)) {
    if (isFolder(folder) && listNames(folder).length === 0) Deno.removeSync(folder);
  }
  sweepBeside(settingPath());
  remove(settingPath());
  // They hold words of a conversation, and no worker will come for them now.
  for (const files of waitingRequests().values()) files.forEach(remove);
  return problems;
}

/** Whether a generated file is still as this or an earlier version wrote it. */
export async function isUnedited(path: string, { text, record }: Generated): Promise<boolean> {
  const found = readText(path);
  return found !== undefined &&
    (found === text || await sha256(found) === record.files[path]?.sha256);
}

/** Removes a generated file, unless somebody has made it their own. */
export async function removeGenerated(path: string, generated: Generated): Promise<void> {
  sweepBeside(path);
  if (await isUnedited(path, generated)) remove(path);
}

async function unwireHooks(
  path: string,
  { file, record }: { file: HookFile; record: WiringRecord },
) {
  const { originals = {}, created = false } = record.files[path] ?? {};
  await editFile(path, (found) => {
    // Even a broken file is none of our business if it holds nothing of ours.
    if (!found?.includes("specweave")) return found;
    const text = new SettingsText(found, { ...file, originals, comments: true });
    removeHooks(text, file);
    restoreStatusLine(text, record.setting);
    return text.textAfterRemoval({ isOurs: created || file.name.includes("specweave") });
  });
}
