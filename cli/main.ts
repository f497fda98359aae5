// What runs around every tool call is here. The rest is in other entry points, each bundled on its own.
import { WORKER_COMMAND } from "../lib/auto/request.ts";
import { BRINGING_BACK, type EntryPoint, entryPoint } from "../lib/system/self_command.ts";
import { runHook } from "./hook.ts";
import { printStatusLine } from "./status_line.ts";

/** Among all the commands, these would be spread over dozens of small files, each a cost to load. */
const OWN_ENTRIES = new Map<string | undefined, EntryPoint>([
  [WORKER_COMMAND, "main_worker"],
  ["save", "main_save_command"],
  ...BRINGING_BACK.map((name) => [name, "main_bring_back"] as const),
]);

// Only what has waited for something ends in `Deno.exit()`: before that, Deno has not kept the compiled code.
const [name, ...rest] = Deno.args;
if (name === "usage-guard" && rest[0] !== "--help") {
  await runHook({ limitHit: rest.includes("--limit-hit") });
} else if (name === "statusline" && rest.length === (rest[0] === "--wrap" ? 2 : 0)) {
  await printStatusLine(rest[1]);
  // A wrapped command may have left a child that holds its output open.
  if (rest[1] !== undefined) Deno.exit();
} else await import(entryPoint(OWN_ENTRIES.get(name) ?? "main_commands"));
