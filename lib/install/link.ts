import { basename, join } from "node:path";
import { exists, ifExists, isFolder } from "../system/files.ts";
import { homeDir, IS_WINDOWS, isInside, statePath } from "../system/home.ts";
import { pathFolders, programPath, programsOnPath } from "../store/program.ts";

/** How the command can be reached by its name. */
export type Reach =
  | { kind: "linked"; path: string }
  | { kind: "name taken"; path: string }
  | { kind: "not on PATH" };

/** These come and go with a package or a version, such as those that `npx` adds. */
const PASSING = /node_modules|[\\/]v?\d+\.\d+|multishell|[\\/](shims|\.?venv)([\\/]|$)/;

/** Links the command into a folder of the user's on `PATH`, unless another program has its name. */
export function linkIntoPath(): Reach {
  const found = programsOnPath();
  const taken = found.find(({ ours }) => !ours);
  if (found[0]?.ours) return { kind: "linked", path: found[0].path };
  if (taken) return { kind: "name taken", path: taken.path };
  const usable = pathFolders().filter((folder) =>
    isInside(folder, homeDir()) && !PASSING.test(folder.slice(homeDir().length)) &&
    !exists(join(folder, "specweave"))
  );
  const isUsual = (folder: string) =>
    [".local/bin", "bin"].some((name) => join(folder) === join(homeDir(), name));
  // On Windows a link needs a privilege that few accounts have.
  for (const folder of IS_WINDOWS ? [] : [...usable.filter(isUsual), ...usable.filter(isFolder)]) {
    const path = join(folder, basename(programPath()));
    try {
      Deno.mkdirSync(folder, { recursive: true });
      Deno.symlinkSync(programPath(), path);
    } catch (error) {
      if (error instanceof Deno.errors.PermissionDenied || /Read-only/.test(String(error))) {
        continue;
      }
      throw error;
    }
    Deno.writeTextFileSync(linkNote(), path, { mode: 0o600 });
    return { kind: "linked", path };
  }
  return { kind: "not on PATH" };
}

/** Removes the link that was made, even if its folder has left `PATH` since. */
export function unlinkFromPath(): void {
  const noted = ifExists(() => Deno.readTextFileSync(linkNote()));
  const ours = programsOnPath().filter(({ ours }) => ours).map(({ path }) => path);
  for (const path of new Set([...ours, ...noted ? [noted] : []])) {
    const isLink = ifExists(() => Deno.lstatSync(path).isSymlink);
    if (isLink && Deno.readLinkSync(path) === programPath()) Deno.removeSync(path);
  }
}

function linkNote(): string {
  return statePath("program", "link");
}
