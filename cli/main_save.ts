// The entry point of a save that somebody waits for, in a thread or in a confined process.
import { SAVE_JOBS } from "../lib/auto/save_jobs.ts";
import { serveJobs } from "../lib/auto/serve_jobs.ts";

export const answer = serveJobs(SAVE_JOBS);
