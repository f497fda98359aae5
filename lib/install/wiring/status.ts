import { checkpointsOf } from "../../history/checkpoint.ts";
import { recentWaits, type Waits } from "../../history/waits.ts";
import { hasFiles, receiptFolders, receiptsPath } from "../../store/receipt_files.ts";
import { type LastError, readLastError } from "../../store/last_error.ts";
import { waitingRequests } from "../../store/queue.ts";
import { type Receipt, receiptOf } from "../../history/receipt.ts";
import { intervalOf, readSetting } from "../../store/setting.ts";
import { findWorktree } from "../../git/find_worktree.ts";
import { openStore } from "../../store/open_store.ts";
import { messageOf } from "../../system/failure.ts";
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
  /** What the saves that tools waited for have cost there lately. */
  waits: Waits | null;
  /** Sessions whose save is waiting or under way. */
  pending: number;
  lastError: LastError | null;
  tools: ToolStatus[];
}

/** Reads the setting, the tools' files and the checkpoints. It changes nothing. */
export async function readStatus(directory: string): Promise<Status> {
  const setting = readSetting();
  const worktree = findWorktree(directory);
  const { store, ...saved } = await readSaved(worktree).catch((error) => {
    // Saves fail for the same reason, and this is where that has to show.
    const lastError = {
      at: new Date().toISOString(),
      cwd: worktree ?? directory,
      message: messageOf(error),
    };
    return { store: undefined, size: 0, latest: null, waits: null, lastError };
  });
  const tools = TOOLS.filter(({ setup }) => setup).map(async (tool) => ({
    name: tool.name,
    title: tool.title,
    ...await inspectWiring(tool, { setting, worktree }),
    lastSave: store?.lastTime(tool.name) ?? null,
  }));
  return {
    enabled: setting !== undefined,
    installed: exists(programPath()),
    steps: savesSteps(setting),
    every: formatDuration(intervalOf(setting)),
    checkpointDir: receiptsPath(),
    pending: waitingRequests().size,
    ...saved,
    tools: await Promise.all(tools),
  };
}

async function readSaved(worktree: string | undefined) {
  const store = await openStore();
  const journal = worktree === undefined ? undefined : await store.find(worktree);
  const [newest] = journal ? checkpointsOf(journal, journal.log.newestFirst()) : [];
  const files = receiptFolders().find((folder) =>
    folder.id === newest?.first.id && hasFiles(folder)
  );
  return {
    store,
    size: store.size(),
    latest: newest ? receiptOf(newest, { step: newest.steps.at(-1)!, files }) : null,
    waits: journal ? recentWaits(journal) : null,
    lastError: readLastError(),
  };
}
