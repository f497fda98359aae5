// The entry point of the process that a hook starts.
import { runWorker } from "../lib/checkpoint/worker.ts";

await runWorker();
