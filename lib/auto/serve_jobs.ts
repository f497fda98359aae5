import { Failure, messageOf } from "../system/failure.ts";

/** What a sandbox can be asked to do. Its input and its result are plain data. */
export type Job = (input: never) => unknown;

/** What the thread sends back. */
export type Answer = { value: unknown } | { error: { message: string; hint: string | undefined } };

interface Thread {
  onmessage(event: MessageEvent<{ job: string; input: never }>): void;
  onunhandledrejection(event: Event): void;
  postMessage?(answer: Answer): void;
}

/** Answers jobs, if this is a sandbox's thread. */
export function serveJobs(jobs: Record<string, Job>): void {
  const thread = self as unknown as Thread;
  // A failed job's parallel steps can fail after it. That must not end the thread, or the hook.
  thread.onunhandledrejection = (event) => event.preventDefault();
  if (!thread.postMessage) return;
  thread.onmessage = async ({ data }) => {
    try {
      thread.postMessage!({ value: await jobs[data.job]!(data.input) });
    } catch (error) {
      const hint = error instanceof Failure ? error.hint : undefined;
      thread.postMessage!({ error: { message: messageOf(error), hint } });
    }
  };
}
