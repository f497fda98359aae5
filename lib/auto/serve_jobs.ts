import { Failure, messageOf } from "../system/failure.ts";

/** What a sandbox can be asked to do. Its input and its result are plain data. */
export type Job = (input: never) => unknown;

/** What a sandbox is sent. */
export interface Order {
  job: string;
  input: unknown;
}

/** What it sends back. An error is data too, since each bundle has a `Failure` class of its own. */
export type Answer = { value: unknown } | { error: { message: string; hint: string | undefined } };

/** Tells which order an answer is to. */
export interface Numbered {
  number: number;
}

interface Thread {
  onmessage(event: MessageEvent<Order & Numbered>): void;
  onunhandledrejection(event: Event): void;
  postMessage?(answer: Answer & Numbered): void;
}

/** Answers jobs, if this is a sandbox's thread. It gives the same service as a function. */
export function serveJobs(jobs: Record<string, Job>): (order: Order) => Promise<Answer> {
  async function answer({ job, input }: Order): Promise<Answer> {
    try {
      return { value: await jobs[job]!(input as never) };
    } catch (error) {
      const hint = error instanceof Failure ? error.hint : undefined;
      return { error: { message: messageOf(error), hint } };
    }
  }
  const thread = self as unknown as Thread;
  // A failed job's parallel steps can fail after it. That must not end the thread, or the hook.
  thread.onunhandledrejection = (event) => event.preventDefault();
  if (thread.postMessage) {
    thread.onmessage = async ({ data }) =>
      thread.postMessage!({ ...await answer(data), number: data.number });
  }
  return answer;
}
