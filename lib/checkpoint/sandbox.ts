// Saving runs in a thread with fewer permissions than the program. Deno enforces them.
import { LOADER_VARIABLE } from "../git/environment.ts";
import { Failure, type FailureOptions } from "../system/failure.ts";
import { makePrivateFolder } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import type { JOBS } from "./sandbox_jobs.ts";

type Jobs = typeof JOBS;

/** What the thread sends back. */
export type Answer = { value: unknown } | { error: { message: string } & FailureOptions };

/** A thread that can read anything, write only under `~/.specweave`, and start only git. */
export class Sandbox implements Disposable {
  readonly #thread: Worker;
  readonly #ready: Promise<unknown>;

  /** Starts the thread on `entry`, which must post a message once it listens. */
  constructor(entry: string = Deno.mainModule) {
    for (const name of Object.keys(Deno.env.toObject())) {
      if (LOADER_VARIABLE.test(name)) Deno.env.delete(name);
    }
    makePrivateFolder(statePath());
    const write = [statePath(), Deno.realPathSync(statePath())];
    this.#thread = new Worker(entry, {
      type: "module",

      deno: { permissions: { read: true, env: true, sys: true, write, run: ["git"], net: false } },
    });
    this.#ready = this.#nextMessage();
  }

  /** Runs one job in the thread. Run one at a time. */
  async run<Name extends keyof Jobs>(
    job: Name,
    input: Parameters<Jobs[Name]>[0],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    await this.#ready;
    this.#thread.postMessage({ job, input });
    const answer = await this.#nextMessage();
    if ("error" in answer) throw new Failure(answer.error.message, answer.error);
    return answer.value as Awaited<ReturnType<Jobs[Name]>>;
  }

  [Symbol.dispose](): void {
    this.#thread.terminate();
  }

  #nextMessage(): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.#thread.onmessage = ({ data }) => resolve(data);
      this.#thread.onerror = (event) => {
        event.preventDefault();
        reject(new Error(event.message));
      };
    });
  }
}
