import { join } from "node:path";
import { Failure } from "../system/failure.ts";
import { exists, listNames, makePrivateFolder, readText, remove, rename } from "../system/files.ts";
import { IS_WINDOWS, statePath, tildePath } from "../system/home.ts";
import { lockNamed } from "../store/named_lock.ts";
import { isInUse } from "../system/in_use.ts";
import { delay } from "../system/time.ts";
import { launchers } from "./launcher.ts";
import { bundle, compile } from "./build.ts";
import { unlinkFromPath } from "./link.ts";
import { prove } from "./prove.ts";

/** Which form was installed. */
export interface Installed {
  form: "binary" | "bundle";
  /** Why it is not the binary, if that was tried. */
  fallback?: string;
}

const EXE = IS_WINDOWS ? ".exe" : "";
const WORKER_PATIENCE = 10_000;

/** Builds and proves the program, and only then puts it in place, in one step that hooks can race. */
export async function install({ tryCompile }: { tryCompile: boolean }): Promise<Installed> {
  using _alone = await lockNamed("install");
  const folder = statePath("program", String(Date.now()));
  makePrivateFolder(folder);
  makePrivateFolder(statePath("bin"));
  const previous = ["specweave", "specweave.cmd"].map((name) => statePath("bin", name)).map(
    launchedFolder,
  );
  let installed: Installed;
  try {
    await bundle(folder);
    const fallback = tryCompile ? await installBinary(folder) : undefined;
    installed = tryCompile && !fallback ? { form: "binary" } : { form: "bundle", fallback };
    if (installed.form === "bundle") await installBundle(folder);
  } catch (error) {
    remove(folder);
    throw error;
  }
  // A worker that the last version started may still be loading its files.
  const kept = [...previous, installed.form === "bundle" && folder];
  for (const name of listNames(statePath("program")).filter((name) => /^\d+$/.test(name))) {
    if (!kept.some((path) => path && path.endsWith(name))) {
      removeUnlessRunning(statePath("program", name));
    }
  }
  return installed;
}

/** Removes the program and its link. Checkpoints stay. */
export async function uninstall(): Promise<void> {
  unlinkFromPath();
  // A worker may be about to end.
  for (const end = Date.now() + WORKER_PATIENCE; Date.now() < end; await delay(200)) {
    if (["bin", "program"].every((name) => removeUnlessRunning(statePath(name)))) return;
  }
  throw new Failure(
    `Cannot remove the program from ${tildePath(statePath())}: it is in use or read-only`,
    {
      hint: "Close the coding tools, then run this again",
    },
  );
}

/** Gives the reason if there can be no binary. */
async function installBinary(folder: string): Promise<string | undefined> {
  const output = join(folder, `compiled${EXE}`);
  try {
    await compile(folder, { output });
    await prove(output);
  } catch (error) {
    remove(output);
    if (error instanceof Failure) return error.message;
    throw error;
  }
  activate(new Map([[`specweave${EXE}`, output]]), folder);
}

async function installBundle(folder: string): Promise<void> {
  const [deno, main] = [join(folder, `deno${EXE}`), join(folder, "main.js")];
  Deno.copyFileSync(Deno.execPath(), deno);
  const scripts = launchers({ deno, main });
  // As deep as `bin`, since the batch file finds the bundle from its own place.
  const files = new Map(Object.keys(scripts).map((name) => [name, statePath("program", name)]));
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => files.forEach(remove));
  for (const [name, text] of Object.entries(scripts)) {
    Deno.writeTextFileSync(files.get(name)!, text, { mode: 0o700 });
  }
  await prove([...files.values()].at(-1)!);
  activate(files, folder);
}

/** Moves files into `bin`, and takes away those of the other form. */
function activate(files: Map<string, string>, folder: string): void {
  // Windows lets a running program be moved, but not replaced.
  const running = statePath("bin", "specweave.exe");
  if (exists(running)) rename(running, join(folder, "replaced.exe"));
  for (const [name, path] of files) rename(path, statePath("bin", name));
  for (const name of listNames(statePath("bin"))) {
    if (/^specweave(\.cmd)?$/.test(name) && !files.has(name)) remove(statePath("bin", name));
  }
}

function launchedFolder(launcher: string): string | undefined {
  const isScript = exists(launcher) && Deno.statSync(launcher).size < 2 ** 16;
  return isScript ? /program[\\/](\d+)[\\/]main\.js/.exec(readText(launcher)!)?.[1] : undefined;
}

/** Says whether the folder is gone. Windows keeps a program that is running. */
function removeUnlessRunning(folder: string): boolean {
  try {
    remove(folder);
    return true;
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied || isInUse(error))) throw error;
    return false;
  }
}
