import { join } from "node:path";
import { $ } from "dax";
import { Failure } from "../system/failure.ts";
import { RUNTIME_FLAGS } from "../system/self_command.ts";

/** The top of the source tree. */
export const SOURCE = join(import.meta.dirname!, "..", "..");

/** Bundles the program into a folder. Each command becomes a file that is loaded only when asked for. */
export async function bundle(folder: string): Promise<void> {
  // Not minified: the minifier inlines a `using` that is read once, and then it is never disposed.
  await deno(["bundle", "--code-splitting", "--outdir", folder, "cli/main.ts"]);
  // Without this, a package.json further up could make Deno read the files as CommonJS.
  Deno.writeTextFileSync(join(folder, "package.json"), `{"type":"module"}\n`);
}

/** Compiles a bundle into one binary, for this system unless a target is given. */
export async function compile(
  folder: string,
  { output, target }: { output: string; target?: string },
): Promise<void> {
  const alone = ["--no-config", "--no-lock", "--no-check", "--no-npm"];
  const platform = target ? ["--target", target] : [];
  await deno([
    "compile",
    ...alone,
    ...RUNTIME_FLAGS,
    ...platform,
    "--output",
    output,
    join(folder, "main.js"),
  ]);
}

async function deno(args: string[]): Promise<void> {
  const { code, stderr } = await $`${Deno.execPath()} ${args}`.cwd(SOURCE).env("NO_COLOR", "1")
    .stdin("null").timeout("5m").quiet().noThrow();
  if (code === 0) return;
  const cause = /^error: (.*)/m.exec(stderr)?.[1] ?? `exit code ${code}`;
  throw new Failure(`deno ${args[0]} failed: ${cause}`, {
    hint: "Check the network, then run the installer again",
  });
}
