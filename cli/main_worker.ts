// The entry point of the process that a hook starts.
import { runWorker } from "../lib/auto/worker.ts";

await runWorker(Deno.stdout);
