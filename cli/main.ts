// What runs on every turn is here. The rest is in other entry points, each bundled on its own.
import { WORKER_COMMAND } from "../lib/auto/queue.ts";
import { entryPoint } from "../lib/system/self_command.ts";
import { runHook } from "./hook.ts";
import { printStatusLine } from "./status_line.ts";

const [name, ...rest] = Deno.args;

if (name === "usage-guard" && rest[0] !== "--help") {
  await runHook({ limitHit: rest.includes("--limit-hit") });
} else if (name === "statusline" && rest.length === (rest[0] === "--wrap" ? 2 : 0)) {
  await printStatusLine(rest[1]);
} else await import(entryPoint(name === WORKER_COMMAND ? "main_worker" : "main_commands"));
// Leaving at once saves a millisecond of shutting down.
Deno.exit();
