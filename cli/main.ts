// What runs on every turn is reached first, and loads nothing else.
import { WORKER_COMMAND } from "../lib/checkpoint/queue.ts";
import { runHook } from "./hook.ts";

const [name, ...rest] = Deno.args;

if ("WorkerGlobalScope" in globalThis) {
  (await import("../lib/checkpoint/sandbox_jobs.ts")).serveJobs();
} else if (name === "usage-guard" && rest[0] !== "--help") {
  await runHook({ limitHit: rest.includes("--limit-hit") });
  Deno.exit(0);
} else if (name === WORKER_COMMAND) {
  await (await import("../lib/checkpoint/worker.ts")).runWorker();
  Deno.exit(0);
} else if (name === "statusline" && rest.length === (rest[0] === "--wrap" ? 2 : 0)) {
  await (await import("./status_line.ts")).printStatusLine(rest[1]);
  Deno.exit(0);
} else {
  Deno.exit(await (await import("./run.ts")).run(Deno.args));
}
