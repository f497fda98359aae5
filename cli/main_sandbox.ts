// The entry point of the thread in which a worker saves.
import { serveJobs } from "../lib/auto/serve_jobs.ts";
import { WORKER_JOBS } from "../lib/auto/worker_jobs.ts";

serveJobs(WORKER_JOBS);
// Deno loads this at its first use, which is better done while the first request is being read.
void Deno.Command;
