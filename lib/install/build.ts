import { join } from "node:path";
import { $ } from "dax";
import { Failure } from "../system/failure.ts";
import { listNames } from "../system/files.ts";
import { ENTRY_POINTS, RUNTIME_FLAGS } from "../system/self_command.ts";

/** The top of the source tree. */
export const SOURCE = join(import.meta.dirname!, "..", "..");

/**
 * One dependency of secretlint calls `require` for two built-in modules. For that the bundler makes
 * every file load `node:module`, which would double the hook's time.
 */
const REQUIRE_SHIM =
  /^import \{ createRequire as (\w+) \} from "node:module";\nvar __require = \1\(import\.meta\.url\);$/m;
const LAZY_REQUIRE = "var __require = (id) => process.getBuiltinModule(id);";

/** Bundles the program into a folder. Each command becomes a file that is loaded only when asked for. */
export async function bundle(folder: string): Promise<void> {
  // Not minified: the minifier inlines a `using` that is read once, and then it is never disposed.
  // One at a time: bundled together they would share dozens of small files, each a cost to load.
  for (const entry of ["main", ...ENTRY_POINTS]) {
    await deno(["bundle", "--code-splitting", "--outdir", folder, `cli/${entry}.ts`]);
  }
  for (const path of listNames(folder).map((name) => join(folder, name))) {
    Deno.writeTextFileSync(path, asAscii(withLazyRequire(Deno.readTextFileSync(path))));
  }
  // Without this, a package.json further up could make Deno read the files as CommonJS.
  Deno.writeTextFileSync(join(folder, "package.json"), `{"type":"module"}\n`);
}

/** A bundled file without the bundler's shim. One in a form that we do not know is refused. */
export function withLazyRequire(text: string): string {
  const patched = text.replace(REQUIRE_SHIM, LAZY_REQUIRE);
  if (!/^import .*"node:module"/m.test(patched)) return patched;
  throw new Failure("Cannot build: this Deno's bundler loads `node:module` in an unknown way", {
    hint: "Run the installer with the version of Deno that the README names",
  });
}

/** One other character in a comment would make V8 hold the whole file in two bytes for each. */
function asAscii(code: string): string {
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return code.replace(/[^\0-\x7f]/g, escape);
}

/** Compiles a bundle into one binary, for this system unless a target is given. */
export async function compile(
  folder: string,
  { output, target }: { output: string; target?: string },
): Promise<void> {
  const alone = ["--no-config", "--no-lock", "--no-check", "--no-npm"];
  const included = ENTRY_POINTS.flatMap((entry) => ["--include", join(folder, `${entry}.js`)]);
  const platform = target ? ["--target", target] : [];
  await deno([
    "compile",
    ...alone,
    ...RUNTIME_FLAGS,
    ...included,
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
  // Deno lists its causes from the outermost to the root one.
  const root = stderr.split("Stack backtrace")[0]!.match(/(?<=^error: |^ +\d+: ).*/gm)?.at(-1);
  const cause = `${/denort/.test(stderr) ? "cannot get its runtime: " : ""}${
    root ?? `exit code ${code}`
  }`;
  throw new Failure(`deno ${args[0]} failed: ${cause}`, {
    hint: "Check the network, then run the installer again",
  });
}
