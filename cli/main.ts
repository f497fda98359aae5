// What runs around every tool call is here. The rest is in other entry points, each bundled on its own.
import { START_COMMAND, startWorker, WORKER_COMMAND } from "../lib/auto/request.ts";
import { entryPoint } from "../lib/system/self_command.ts";
import { runHook } from "./hook.ts";
import { printStatusLine } from "./status_line.ts";

// There is no `Deno.exit()` at the end: Deno would have no time to keep the compiled code.
const [name, ...rest] = Deno.args;
if (name === "usage-guard" && rest[0] !== "--help") {
  await runHook({ limitHit: rest.includes("--limit-hit") });
} else if (name === "statusline" && rest.length === (rest[0] === "--wrap" ? 2 : 0)) {
  await printStatusLine(rest[1]);
  // A wrapped command may have left a child that holds its output open.
  if (rest[1] !== undefined) Deno.exit();
} else if (name === START_COMMAND) startWorker();
else await import(entryPoint(name === WORKER_COMMAND ? "main_worker" : "main_commands"));
