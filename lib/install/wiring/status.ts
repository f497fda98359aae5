import { listCheckpoints } from "../../history/history.ts";
import { checkpointsPath } from "../../store/identity.ts";
import { type LastError, readLastError } from "../../store/last_error.ts";
import { waitingRequests } from "../../auto/queue.ts";
import type { Receipt } from "../../history/receipt.ts";
import { intervalOf, readSetting } from "../../store/setting.ts";
import { findWorktree } from "../../git/find_worktree.ts";
import { storeSize } from "../../store/store.ts";
import { exists, isFolder, readText } from "../../system/files.ts";
import { tildePath } from "../../system/home.ts";
import { programPath } from "../../store/program.ts";
import { readStrict } from "../../system/read_strict.ts";
import { formatDuration } from "../../system/units.ts";
import type { HookFile, Tool } from "../../tools/tool.ts";
import { TOOLS } from "../../tools/tools.ts";
import { attempt } from "./file_problem.ts";
import { generatedFiles } from "./generated_files.ts";
import { findOurHooks, missingHooks } from "./hooks.ts";
import { SettingsText } from "./settings_text.ts";

/** Whether a tool will run our hooks. */
export interface ToolStatus {
  name: string;
  title: string;
  state: "ok" | "absent" | "missing" | "untrusted" | "disabled" | "unreadable";
  detail?: string | undefined;
  fix?: string | undefined;
  /** The events that are missing, untrusted or disabled. */
  events?: string[];
  lastSave: string | null;
}

/** What `auto-handoff status` reports. */
export interface Status {
  enabled: boolean;
  /** Whether the program that the hooks name is there. */
  installed: boolean;
  every: string;
  checkpointDir: string;
  /** Bytes, with the store. */
  size: number;
  /** The newest receipt of the worktree. */
  latest: Receipt | null;
  /** Sessions whose save is waiting or under way. */
  pending: number;
  lastError: LastError | null;
  tools: ToolStatus[];
}

type Finding = Pick<ToolStatus, "state" | "detail" | "fix" | "events">;

const TURN_ON = "Run `specweave auto-handoff on`";

/** Reads the setting, the tools' files and the checkpoints. It changes nothing. */
export async function readStatus(directory: string): Promise<Status> {
  const setting = readSetting();
  const receipts = listCheckpoints();
  const worktree = findWorktree(directory);
  const tools = TOOLS.filter(({ setup }) => setup).map(async (tool) => ({
    name: tool.name,
    title: tool.title,
    ...await inspect(tool, worktree),
    lastSave: receipts.find((receipt) => receipt.tool === tool.name)?.savedAt ?? null,
  }));
  return {
    enabled: setting !== undefined,
    installed: exists(programPath()),
    every: formatDuration(intervalOf(setting)),
    checkpointDir: checkpointsPath(),
    size: storeSize(),
    latest: receipts.find(({ cwd }) => cwd === worktree) ?? null,
    pending: waitingRequests().size,
    lastError: readLastError(),
    tools: await Promise.all(tools),
  };
}

async function inspect(tool: Tool, worktree: string | undefined): Promise<Finding> {
  const { hookFile: file, folder, findObstacle } = tool.setup!;
  let finding: Finding = { state: "ok" };
  const path = file ? `${folder()}/${file.name}` : folder();
  const problem = await attempt(path, async () => {
    if (!isFolder(folder())) return finding = { state: "absent" };
    const stale = generatedFiles(tool).find(({ path, text, essential }) =>
      essential && readText(path) !== text
    );
    if (stale) {
      return finding = {
        state: "missing",
        detail: `${tildePath(stale.path)} is missing or outdated`,
        fix: TURN_ON,
      };
    }
    if (!file) return;
    const found = readStrict(path);
    const text = new SettingsText(found, { ...file, originals: {} });
    const hooks = findOurHooks(text, file);
    const events = [...new Set(missingHooks(hooks, file).map(({ event }) => event))];
    const rejection = whyRejected(found ?? "", { text, file });
    if (events.length > 0) {
      finding = {
        state: "missing",
        detail: `no hook for ${events.join(", ")}`,
        events,
        fix: TURN_ON,
      };
    } else if (rejection) {
      finding = {
        state: "unreadable",
        detail: `${tool.title} rejects ${tildePath(path)}: it has ${rejection}`,
        fix: "Remove that from the file",
      };
    } else finding = await findObstacle?.({ settings: text.settings, hooks, worktree }) ?? finding;
  });
  return problem ? { state: "unreadable", detail: problem.message, fix: problem.hint } : finding;
}

function whyRejected(
  found: string,
  { text, file }: { text: SettingsText; file: HookFile },
): string | undefined {
  if (!file.bom && found.startsWith("\uFEFF")) return "a byte order mark (BOM)";
  const key = Object.keys(text.settings).find((key) => file.allowedKeys?.includes(key) === false);
  return key && `the key "${key}"`;
}
