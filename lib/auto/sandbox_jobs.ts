import { Failure, messageOf } from "../system/failure.ts";
import type { Answer } from "./sandbox.ts";
import { saveCheckpoint } from "../history/save.ts";
import { saveSession } from "./save_session.ts";

/** What the sandbox can be asked to do. */
export const JOBS = { saveCheckpoint, saveSession };

type Message = { job: keyof typeof JOBS; input: never } | { later: never };

interface Thread {
  onmessage(event: MessageEvent<Message>): void;
  onunhandledrejection(event: Event): void;
  postMessage(answer: Answer): void;
}

/** Answers jobs. Call it in the sandbox's thread. */
export function serveJobs(): void {
  const thread = self as unknown as Thread;
  let later = Promise.withResolvers<never>();
  thread.onmessage = async ({ data }) => {
    if ("later" in data) return later.resolve(data.later);
    later = Promise.withResolvers();
    try {
      thread.postMessage({ value: await JOBS[data.job](data.input, later.promise) });
    } catch (error) {
      const hint = error instanceof Failure ? error.hint : undefined;
      thread.postMessage({ error: { message: messageOf(error), hint } });
    }
  };
  // A failed job's parallel steps can fail after it. That must not end the thread for the next job.
  thread.onunhandledrejection = (event) => event.preventDefault();
}
