import { concat, decode, fromByteString, toByteString } from "../system/bytes.ts";
import { Failure } from "../system/failure.ts";
import { feed } from "../system/shell.ts";
import { noteSpentBuffers } from "../system/garbage.ts";

/** What every run of one {@linkcode Git} shares. */
export interface GitContext {
  cwd: string;
  /** The whole environment; nothing is inherited. `undefined` removes a variable, and a function is asked at each run. */
  env: Record<string, string | (() => string) | undefined>;
  /** Overrides of any configuration file. */
  config: Record<string, string>;
  /** Ends any git that is running. */
  signal?: AbortSignal | undefined;
}

/** Options of one run. */
export interface RunOptions {
  /** A string is bytes, one to a character, as in a `GitPath`. */
  input?: string | Uint8Array | AsyncIterable<Uint8Array>;
  /** Exit codes besides 0 that are answers, not failures. */
  accept?: readonly number[];
  /** Runs in its own session, so that killing us cannot leave git's lock files behind. */
  detached?: boolean;
  /** Receives git's messages as they come. */
  onMessage?: (text: string) => void;
  /** Receives the process, for callers that may have to end it. */
  onStart?: (child: Deno.ChildProcess) => void;
}

/** Git exited with a code that the caller did not accept. */
export class GitFailure extends Failure {
  constructor(command: string, readonly stderr: string) {
    const lines = stderr.split(/[\r\n]+/).filter(Boolean);
    const causes = lines.filter((line) => /^(fatal|error):/.test(line));
    const cause = (causes.length > 0 ? causes : lines).slice(0, 3)
      .map((line) => line.replace(/^(fatal|error): /, "")).join("; ");
    super(`git ${command} failed: ${cause || "it was killed"}`);
  }
}

/** Starts git with a fixed folder, environment and configuration. Nothing else starts git. */
export class Git {
  constructor(readonly context: GitContext) {}

  /** The same git with some of its context replaced or extended. */
  with(changes: Partial<GitContext>): Git {
    const { env, config } = changes;
    return new Git({
      ...this.context,
      ...changes,
      env: { ...this.context.env, ...env },
      config: { ...this.context.config, ...config },
    });
  }

  /** Yields stdout as it comes and returns the exit code. Leaving early ends git. */
  async *stream(args: string[], options: RunOptions = {}): AsyncGenerator<Uint8Array, number> {
    const { input, accept = [], onMessage } = options;
    const child = this.#spawn(args, options);
    options.onStart?.(child);
    const bytes = typeof input === "string" ? fromByteString(input) : input;
    const rest = Promise.all([readMessages(child, onMessage), bytes && feed(child, bytes)]);
    // Awaited below, unless the caller leaves early.
    rest.catch(() => {});
    // Cancelling stdout closes the pipe, which ends git.
    for await (const chunk of child.stdout) {
      const room = chunk.buffer.byteLength;
      noteSpentBuffers(room);
      // A chunk of a few bytes would keep a whole buffer alive.
      yield chunk.length * 2 < room ? chunk.slice() : chunk;
    }
    const [[stderr], { code }] = await Promise.all([rest, child.status]);
    this.context.signal?.throwIfAborted();
    if (code !== 0 && !accept.includes(code)) throw new GitFailure(args[0]!, stderr);
    return code;
  }

  /** Runs git to its end. */
  async run(args: string[], options?: RunOptions): Promise<{ code: number; stdout: Uint8Array }> {
    const chunks: Uint8Array[] = [];
    const stream = this.stream(args, options);
    for (let next = await stream.next();; next = await stream.next()) {
      if (next.done) return { code: next.value, stdout: concat(chunks) };
      chunks.push(next.value);
    }
  }

  /** Stdout as text, without its last newline. */
  async text(args: string[], options?: RunOptions): Promise<string> {
    return decode((await this.run(args, options)).stdout).replace(/\n$/, "");
  }

  /** Stdout as bytes, one to a character. */
  async bytes(args: string[], options?: RunOptions): Promise<string> {
    return toByteString((await this.run(args, options)).stdout);
  }

  /** The lines of stdout. */
  async lines(args: string[], options?: RunOptions): Promise<string[]> {
    const text = await this.text(args, options);
    return text === "" ? [] : text.split("\n");
  }

  /** The NUL-terminated records of stdout, as bytes. */
  async records(args: string[], options?: RunOptions): Promise<string[]> {
    return (await this.bytes(args, options)).split("\0").slice(0, -1);
  }

  /** Stdout as bytes, in pieces that each hold whole records; those end in NUL unless given. */
  async *batches(
    args: string[],
    options: RunOptions & { separator?: string } = {},
  ): AsyncGenerator<string> {
    let rest = "";
    for await (const chunk of this.stream(args, options)) {
      const text = rest + toByteString(chunk);
      const end = text.lastIndexOf(options.separator ?? "\0") + 1;
      rest = text.slice(end);
      if (end > 0) yield text.slice(0, end);
    }
  }

  /** Whether a command that answers with its exit code says yes. */
  async succeeds(args: string[], options?: RunOptions): Promise<boolean> {
    return (await this.run(args, { accept: [1], ...options })).code === 0;
  }

  #spawn(args: string[], { input, detached }: RunOptions): Deno.ChildProcess {
    const { cwd, signal } = this.context;
    signal?.throwIfAborted();
    const env: Record<string, string> = {};
    for (const [name, value] of Object.entries(this.context.env)) {
      if (value !== undefined) env[name] = typeof value === "string" ? value : value();
    }
    // Unlike `-c`, these variables can carry any key, such as a filter with `=` in its name.
    let slot = Number(env.GIT_CONFIG_COUNT ?? 0);
    for (const [key, value] of Object.entries(this.context.config)) {
      env[`GIT_CONFIG_KEY_${slot}`] = key;
      env[`GIT_CONFIG_VALUE_${slot++}`] = value;
    }
    try {
      return new Deno.Command("git", {
        args,
        cwd,
        // What holds one of git's locks must be left to finish.
        signal: detached ? undefined : signal,
        clearEnv: true,
        env: { ...env, GIT_CONFIG_COUNT: String(slot) },
        stdin: input === undefined ? "null" : "piped",
        stdout: "piped",
        stderr: "piped",
        detached,
      }).spawn();
    } catch (cause) {
      if (!(cause instanceof Deno.errors.NotFound) || /cwd/.test(cause.message)) throw cause;
      throw new Failure("Cannot start git: it is not on PATH", { hint: "Install git", cause });
    }
  }
}

const MAX_MESSAGE_LENGTH = 2 ** 16;

async function readMessages(child: Deno.ChildProcess, listener?: (text: string) => void) {
  const decoder = new TextDecoder();
  let all = "";
  for await (const chunk of child.stderr) {
    const text = decoder.decode(chunk, { stream: true });
    listener?.(text);
    all = (all + text).slice(-MAX_MESSAGE_LENGTH);
  }
  return all;
}
