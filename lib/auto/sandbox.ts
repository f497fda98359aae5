// Saving runs with fewer permissions than the program: it can write only under `~/.specweave` and
// start only git. Deno enforces that, for a whole process where the launcher has arranged it and
// else for a thread.
import { dropLoaderVariables } from "../git/environment.ts";
import { Failure, type FailureOptions } from "../system/failure.ts";
import { makePrivateFolder } from "../system/files.ts";
import { statePath } from "../system/home.ts";
import { preferRealGit } from "../system/real_git.ts";
import { entryPoint } from "../system/self_command.ts";
import type { SAVE_JOBS } from "./save_jobs.ts";
import type { Answer, Job } from "./serve_jobs.ts";

type SaveJobs = typeof SAVE_JOBS;

/** Runs one saving job. Afterwards this process may be unable to start anything but git. */
export async function confined<Name extends keyof SaveJobs>(
  name: Name,
  input: Parameters<SaveJobs[Name]>[0],
): Promise<Awaited<ReturnType<SaveJobs[Name]>>> {
  if (!isConfinedByLauncher()) {
    using sandbox = new Sandbox<SaveJobs>(entryPoint("main_save"));
    return await sandbox.run(name, input);
  }
  dropLoaderVariables();
  leaveWorkersToLauncher();
  const { answer } = await import(entryPoint("main_save"));
  return valueOf<ReturnType<SaveJobs[Name]>>(await answer({ job: name, input }));
}

/** Gives up the right to start a worker, where the launcher can do that once this process has ended. */
export function leaveWorkersToLauncher(): void {
  if (isConfinedByLauncher()) {
    Deno.permissions.revokeSync({ name: "run", command: Deno.execPath() });
  }
}

function isConfinedByLauncher(): boolean {
  return Deno.permissions.querySync({ name: "write" }).state !== "granted";
}

/** A thread with those permissions. */
export class Sandbox<Jobs extends Record<string, Job>> implements Disposable {
  readonly #thread: Worker;
  readonly #waiting = new Map<number, PromiseWithResolvers<Answer>>();
  #orders = 0;

  /** Starts the thread on `entry`, which must listen as soon as it is loaded. */
  constructor(entry: string) {
    dropLoaderVariables();
    preferRealGit();
    makePrivateFolder(statePath());
    const write = [statePath(), Deno.realPathSync(statePath())];
    this.#thread = new Worker(entry, {
      type: "module",
      deno: { permissions: { read: true, env: true, sys: true, write, run: ["git"], net: false } },
    });
    this.#thread.onmessage = ({ data }) => this.#waiting.get(data.number)?.resolve(data);
    this.#thread.onerror = (event) => {
      event.preventDefault();
      for (const { reject } of this.#waiting.values()) reject(new Error(event.message));
    };
  }

  /** Runs a job in the thread. Jobs begin in the order in which they are given. */
  async run<Name extends keyof Jobs>(
    job: Name,
    input: Parameters<Jobs[Name]>[0],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const [number, answer] = [this.#orders++, Promise.withResolvers<Answer>()];
    this.#waiting.set(number, answer);
    this.#thread.postMessage({ job, input, number });
    return valueOf<ReturnType<Jobs[Name]>>(
      await answer.promise.finally(() => this.#waiting.delete(number)),
    );
  }

  [Symbol.dispose](): void {
    this.#thread.terminate();
  }
}

function valueOf<T>(answer: Answer): Awaited<T> {
  if ("error" in answer) throw new Failure(answer.error.message, answer.error as FailureOptions);
  return answer.value as Awaited<T>;
}
