import { Failure, messageOf } from "../system/failure.ts";
import type { Answer } from "./sandbox.ts";
import { saveCheckpoint } from "./save.ts";
import { saveRequested } from "./save_requested.ts";

/** What the sandbox can be asked to do. */
export const JOBS = { saveCheckpoint, saveRequested };

interface Thread {
  onmessage(event: MessageEvent<{ job: keyof typeof JOBS; input: never }>): void;
  postMessage(answer: Answer): void;
}

/** Answers jobs. Call it in the sandbox's thread. */
export function serveJobs(): void {
  const thread = self as unknown as Thread;
  thread.onmessage = async ({ data: { job, input } }) => {
    try {
      thread.postMessage({ value: await JOBS[job](input) });
    } catch (error) {
      const hint = error instanceof Failure ? error.hint : undefined;
      thread.postMessage({ error: { message: messageOf(error), hint } });
    }
  };
  thread.postMessage({ value: "ready" });
}
