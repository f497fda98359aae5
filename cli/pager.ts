import { userPager } from "../lib/git/pager.ts";
import { encode } from "../lib/system/bytes.ts";
import { shellCommand } from "../lib/system/shell.ts";
import { printable } from "../lib/system/text.ts";
import { type Line, render } from "./output.ts";
import { writeAll } from "./write_all.ts";

/** Stdout, through git's pager where that is a terminal. */
export class Pager implements AsyncDisposable {
  readonly #decoder = new TextDecoder();
  #child: Deno.ChildProcess | undefined;
  #writer: WritableStreamDefaultWriter<Uint8Array> | undefined;

  private constructor(private readonly command: string | undefined) {}

  /** The pager itself starts with the first output, so that an error is not hidden behind it. */
  static async open(): Promise<Pager> {
    return new Pager(
      Deno.stdout.isTerminal() && Deno.stdin.isTerminal() ? await userPager() : undefined,
    );
  }

  /** Prints results. */
  print(lines: Line[]): Promise<void> {
    return this.#write(encode(render(lines, Deno.stdout)));
  }

  /** Writes a file's bytes: exactly, or to a terminal without their control characters. */
  writeBytes(bytes: Uint8Array): Promise<void> {
    return this.#write(
      Deno.stdout.isTerminal()
        ? encode(printable(this.#decoder.decode(bytes, { stream: true })))
        : bytes,
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // Closing fails where the user has left the pager early.
    await this.#writer?.close().catch(() => {});
    await this.#child?.status;
  }

  async #write(bytes: Uint8Array): Promise<void> {
    if (this.command === undefined || bytes.length === 0) return writeAll(Deno.stdout, bytes);
    if (!this.#writer) {
      // As git sets them: keep colours, and do not page what fits on the screen.
      const env = { LESS: Deno.env.get("LESS") ?? "FRX", LV: Deno.env.get("LV") ?? "-c" };
      this.#child = shellCommand(this.command, { stdin: "piped", env }).spawn();
      this.#writer = this.#child.stdin.getWriter();
      // Ctrl-C belongs to the pager.
      Deno.addSignalListener("SIGINT", () => {});
    }
    await this.#writer.write(bytes).catch(() => {});
  }
}
