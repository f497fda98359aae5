// Claude Code runs this after every message, so it loads as little as the hook does.
import { identify } from "../lib/store/identity.ts";
import { peekReceipt } from "../lib/store/receipt_files.ts";
import { findWorktree } from "../lib/git/find_worktree.ts";
import type { JsonObject } from "../lib/system/json.ts";
import { bashOrPowerShell, feed } from "../lib/system/shell.ts";
import { readStdinObject } from "../lib/system/stdin.ts";
import { oneLine } from "../lib/system/text.ts";
import { outlasts } from "../lib/system/time.ts";
import { formatAge } from "../lib/system/units.ts";
import { gitBashOverride, readStatusInput } from "../lib/tools/claude_status_input.ts";
import { writeAll } from "./write_all.ts";

const WRAP_TIMEOUT = 5000;

/** Prints our status line, or that of the wrapped command. */
export async function printStatusLine(wrapped: string | undefined): Promise<void> {
  const { text, value = {} } = readStdinObject();
  if (wrapped === undefined) return writeAll(Deno.stdout, `${await ownLine(value)}\n`);
  const gitBash = gitBashOverride();
  const child = bashOrPowerShell(wrapped, {
    gitBash,
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const relay = async () => {
    for await (const chunk of child.stdout) writeAll(Deno.stdout, chunk);
  };
  const ended = Promise.all([relay(), feed(child, new TextEncoder().encode(text))]);
  let isRunning = true;
  child.status.then(() => isRunning = false);
  if (await outlasts(ended, WRAP_TIMEOUT) && isRunning) child.kill("SIGKILL");
}

async function receiptOf(directory: string, sessionId: string): Promise<JsonObject | undefined> {
  const worktree = findWorktree(directory);
  if (worktree) return peekReceipt((await identify(worktree, sessionId)).hash);
}

async function ownLine(input: JsonObject): Promise<string> {
  const { directory, sessionId, model, usage } = readStatusInput(input);
  // An unreadable folder is no reason to lose the rest of the line.
  const saved = await receiptOf(String(directory), String(sessionId)).catch(() => undefined);
  return [
    directory?.split(/[\\/]/).findLast(Boolean),
    model,
    ...usage.map(({ window, percent }) => `${window} ${Math.round(percent)}%`),
    saved ? `saved ${formatAge(String(saved.savedAt))}` : "no checkpoint yet",
  ].filter((part) => part && typeof part === "string").map((part) => oneLine(String(part))).join(
    " · ",
  );
}
