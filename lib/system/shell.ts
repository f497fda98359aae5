import { exists } from "./files.ts";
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

/** A program with its arguments. A Windows batch file needs `cmd.exe`, and takes no line breaks. */
export function programCommand(path: string, options: Deno.CommandOptions): Deno.Command {
  if (!IS_WINDOWS || !/\.(cmd|bat)$/i.test(path)) return new Deno.Command(path, options);
  return shellCommand([path, ...options.args ?? []].map(cmdQuote).join(" "), options);
}

/** Quotes do not stop `cmd.exe` from expanding `%NAME%`, so each `%` is escaped outside them. */
function cmdQuote(word: string): string {
  const quoted = word.replace(/\\+(?=["%]|$)/g, "$&$&").replaceAll('"', '""');
  return `"${quoted.replaceAll("%", '"^%"')}"`;
}

/** Like {@linkcode shellCommand}, but on Windows run by Git Bash, or by PowerShell without that. */
export function bashOrPowerShell(
  line: string,
  { gitBash, ...options }: Deno.CommandOptions & { gitBash?: string | undefined },
): Deno.Command {
  if (!IS_WINDOWS) return shellCommand(line, options);
  const bash = gitBash ?? findGitBash(Deno.env.get("PATH")?.split(";") ?? []);
  if (bash) return new Deno.Command(bash, { ...options, args: ["-c", line] });
  const args = ["-NoProfile", "-NonInteractive", "-Command", line];
  return new Deno.Command("powershell.exe", { ...options, args });
}

/** The Bash that came with the git in one of these folders. A `bash.exe` on `PATH` may be WSL's. */
export function findGitBash(folders: string[]): string | undefined {
  return folders.filter((folder) => folder && exists(`${folder}/git.exe`))
    .flatMap((folder) => [`${folder}/../bin/bash.exe`, `${folder}/../../bin/bash.exe`])
    .find(exists);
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
