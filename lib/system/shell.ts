import { IS_WINDOWS } from "./home.ts";

/** A word that a POSIX shell reads back unchanged; quoted only where needed. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A string that PowerShell reads back unchanged. */
export function powerShellQuote(word: string): string {
  return `'${word.replace(/['\u2018-\u201B]/g, "$&$&")}'`;
}

/** A command line that the user wrote, to be run by the system's own shell. */
export function shellCommand(line: string, options: Deno.CommandOptions): Deno.Command {
  return IS_WINDOWS
    ? new Deno.Command("cmd.exe", {
      ...options,
      args: ["/d", "/s", "/c", `"${line}"`],
      windowsRawArguments: true,
    })
    : new Deno.Command("/bin/sh", { ...options, args: ["-c", line] });
}

/** Writes `input` to a child and closes its stdin; a child that stops reading is not an error. */
export async function feed(
  child: Deno.ChildProcess,
  input: Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  const writer = child.stdin.getWriter();
  try {
    for await (const chunk of input instanceof Uint8Array ? [input] : input) {
      await writer.write(chunk);
    }
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  } finally {
    // Closing fails only when a write already has.
    await writer.close().catch(() => {});
  }
}
