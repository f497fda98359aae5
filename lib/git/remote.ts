import { decode } from "../system/bytes.ts";
import { canAsk } from "../system/can_ask.ts";
import { Failure } from "../system/failure.ts";
import { IS_WINDOWS } from "../system/home.ts";
import { formatDuration } from "../system/units.ts";
import { gitEnvironment } from "./environment.ts";
import { Git } from "./git.ts";
import type { Repository } from "./repository.ts";

/** One remote of a repository, reached with the user's own transport, credentials and hooks. */
export class Remote {
  readonly #git: Git;

  /** `timeout` is how long the remote may stay silent; `env` is added to git's. */
  constructor(
    readonly name: string,
    private readonly options: {
      repository: Repository;
      timeout: number;
      env?: Record<string, string>;
    },
  ) {
    const git = new Git({
      cwd: options.repository.root,
      env: {},
      signal: options.repository.git.context.signal,
      // A mirror would take every ref, and refuses single ones.
      config: { [`remote.${name}.mirror`]: "false" },
    });
    this.#git = withCredentials(git).with({
      env: { ...options.env, GIT_LITERAL_PATHSPECS: undefined },
    });
  }

  /** The remote's branches by short name. */
  async branches(): Promise<Map<string, string>> {
    const { stdout } = await this.run(["ls-remote", "--", this.name, "refs/heads/*"]);
    const lines = stdout.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm);
    return new Map(lines.map(([, oid, name]) => [name!, oid!]));
  }

  /** Runs a command that talks to the remote, and ends it if it goes silent for too long. */
  async run(
    args: string[],
    { accept = [] }: { accept?: number[] } = {},
  ): Promise<{ code: number; stdout: string; stderr: string }> {
    // Without a terminal of its own, ssh cannot prompt either.
    const detached = !canAsk() && !IS_WINDOWS;
    // Somebody may be looking for their password.
    const timeout = this.options.timeout * (canAsk() ? 5 : 1);
    const silence = Promise.withResolvers<never>();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let child: Deno.ChildProcess;
    let stderr = "";
    const end = (reason: unknown) => {
      silence.reject(reason);
      if (detached) Deno.kill(-child.pid, "SIGKILL");
      else child.kill("SIGKILL");
    };
    const giveUp = () =>
      end(new Failure(`${this.name} did not answer for ${formatDuration(timeout)}`));
    // The signal does not reach a detached git by itself.
    const { signal } = this.#git.context;
    const abort = () => end(signal!.reason);
    if (detached) signal?.addEventListener("abort", abort);
    const onMessage = (text: string) => {
      stderr = (stderr + text).slice(-4096);
      clearTimeout(timer);
      timer = setTimeout(giveUp, timeout);
    };
    try {
      onMessage("");
      const run = this.#git.run(args, {
        accept,
        detached,
        onMessage,
        onStart: (started) => child = started,
      });
      const { code, stdout } = await Promise.race([run, silence.promise]);
      return { code, stdout: decode(stdout), stderr };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }
}

/** The same git with the user's ways of reaching a remote. It prompts only on a terminal. */
export function withCredentials(git: Git): Git {
  const silent = { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never" };
  const online = { GIT_NO_LAZY_FETCH: undefined, GIT_ALLOW_PROTOCOL: undefined };
  return git.with({
    env: { ...online, ...gitEnvironment({ transport: true }), ...!canAsk() && silent },
  });
}
