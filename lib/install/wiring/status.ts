import { listCheckpoints } from "../../history/history.ts";
import { checkpointsPath } from "../../store/identity.ts";
import { type LastError, readLastError } from "../../store/last_error.ts";
import { waitingRequests } from "../../auto/queue.ts";
import type { Receipt } from "../../history/receipt.ts";
import { intervalOf, readSetting } from "../../store/setting.ts";
import { findWorktree } from "../../git/find_worktree.ts";
import { storeSize } from "../../store/store.ts";
import { exists } from "../../system/files.ts";
import { programPath } from "../../store/program.ts";
import { formatDuration } from "../../system/units.ts";
import { TOOLS } from "../../tools/tools.ts";
import { inspectWiring, type Wiring } from "./inspect_wiring.ts";
import { savesSteps } from "./steps.ts";

/** Whether a tool will run our hooks, and when it last did. */
export interface ToolStatus extends Wiring {
  name: string;
  title: string;
  lastSave: string | null;
}

/** What `auto-handoff status` reports. */
export interface Status {
  enabled: boolean;
  /** Whether the program that the hooks name is there. */
  installed: boolean;
  /** Whether saves are made around tool calls. */
  steps: boolean;
  /** The least time between two receipts of a session. */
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

/** Reads the setting, the tools' files and the checkpoints. It changes nothing. */
export async function readStatus(directory: string): Promise<Status> {
  const setting = readSetting();
  const receipts = listCheckpoints();
  const worktree = findWorktree(directory);
  const tools = TOOLS.filter(({ setup }) => setup).map(async (tool) => ({
    name: tool.name,
    title: tool.title,
    ...await inspectWiring(tool, { setting, worktree }),
    lastSave: receipts.find((receipt) => receipt.tool === tool.name)?.savedAt ?? null,
  }));
  return {
    enabled: setting !== undefined,
    installed: exists(programPath()),
    steps: savesSteps(setting),
    every: formatDuration(intervalOf(setting)),
    checkpointDir: checkpointsPath(),
    size: storeSize(),
    latest: receipts.find(({ cwd }) => cwd === worktree) ?? null,
    pending: waitingRequests().size,
    lastError: readLastError(),
    tools: await Promise.all(tools),
  };
}
