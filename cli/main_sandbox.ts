// The entry point of the thread that saves.
import { serveJobs } from "../lib/checkpoint/sandbox_jobs.ts";

serveJobs();
