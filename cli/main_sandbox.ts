// The entry point of the thread that saves.
import { serveJobs } from "../lib/auto/sandbox_jobs.ts";

serveJobs();
