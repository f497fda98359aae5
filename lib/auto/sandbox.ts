// Saving runs in a thread with fewer permissions than the program. Deno enforces them.
import { LOADER_VARIABLE } from "../git/environment.ts";
import { Failure, type FailureOptions } from "../system/failure.ts";
import { makePrivateFolder } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { entryPoint } from "../system/self_command.ts";
import type { JOBS } from "./sandbox_jobs.ts";

type Jobs = typeof JOBS;

/** What the thread sends back. */
export type Answer = { value: unknown } | { error: { message: string } & FailureOptions };

/** A thread that can read anything, write only under `~/.specweave`, and start only git. */
export class Sandbox implements Disposable {
  readonly #thread: Worker;

  /** Starts the thread on `entry`, which must listen as soon as it is loaded. */
  constructor(entry: string = entryPoint("main_sandbox")) {
    for (const name of Object.keys(Deno.env.toObject())) {
      if (LOADER_VARIABLE.test(name)) Deno.env.delete(name);
    }
    makePrivateFolder(statePath());
    const write = [statePath(), Deno.realPathSync(statePath())];
    this.#thread = new Worker(entry, {
      type: "module",

      deno: { permissions: { read: true, env: true, sys: true, write, run: ["git"], net: false } },
    });
  }

  /** Runs one job at a time in the thread. It starts at once, and gets `later` when that is ready. */
  async run<Name extends keyof Jobs>(
    job: Name,
    { input, later }: { input: Parameters<Jobs[Name]>[0]; later?: Parameters<Jobs[Name]>[1] },
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    this.#thread.postMessage({ job, input });
    const [answer] = await Promise.all([
      this.#nextMessage(),
      later?.then((later) => this.#thread.postMessage({ later })),
    ]);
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
