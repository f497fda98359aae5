// Claude Code runs this after every message, so it loads as little as the hook does.
import { findWorktree, identify } from "../lib/checkpoint/identity.ts";
import { peekReceipt } from "../lib/checkpoint/throttle.ts";
import { asObject, type JsonObject } from "../lib/system/json.ts";
import { feed, shellCommand } from "../lib/system/shell.ts";
import { readStdinObject } from "../lib/system/stdin.ts";
import { oneLine } from "../lib/system/text.ts";
import { formatAge } from "../lib/system/units.ts";
import { writeAll } from "./write_all.ts";

const WINDOWS = { five_hour: "5h", seven_day: "7d", spend_limit: "spend" };
const WRAP_TIMEOUT = 5000;

/** Prints our status line, or that of the wrapped command. */
export async function printStatusLine(wrapped: string | undefined): Promise<void> {
  const { text, value = {} } = readStdinObject();
  if (wrapped === undefined) return writeAll(Deno.stdout, `${await ownLine(value)}\n`);
  const child = shellCommand(wrapped, { stdin: "piped", stdout: "piped", stderr: "null" }).spawn();
  const relay = async () => {
    for await (const chunk of child.stdout) writeAll(Deno.stdout, chunk);
  };
  const late = new Promise((resolve) => setTimeout(resolve, WRAP_TIMEOUT, "late"));
  const ended = Promise.all([relay(), feed(child, new TextEncoder().encode(text))]);
  let isRunning = true;
  child.status.then(() => isRunning = false);
  if (await Promise.race([ended, late]) === "late" && isRunning) child.kill("SIGKILL");
}

async function ownLine(input: JsonObject): Promise<string> {
  const directory = asObject(input.workspace)?.current_dir ?? input.cwd;
  const usage = Object.entries(WINDOWS).map(([window, label]) => {
    const used = asObject(asObject(input.rate_limits)?.[window])?.used_percentage;
    return typeof used === "number" && `${label} ${Math.round(used)}%`;
  });
  const worktree = typeof directory === "string" && findWorktree(directory);
  const saved = worktree && peekReceipt((await identify(worktree, String(input.session_id))).hash);
  return [
    typeof directory === "string" && directory.split(/[\\/]/).findLast(Boolean),
    asObject(input.model)?.display_name,
    ...usage,
    saved ? `saved ${formatAge(String(saved.savedAt))}` : "no checkpoint yet",
  ].filter((part) => part && typeof part === "string").map((part) => oneLine(String(part))).join(
    " · ",
  );
}
