import { exists, ifExists } from "../system/files.ts";
import { IS_WINDOWS, statePath } from "../system/home.ts";

/** The installed program as a POSIX shell or PowerShell reaches it, whatever `PATH` holds. */
export const PROGRAM_FROM_HOME = "~/.specweave/bin/specweave";

const SUFFIXES = IS_WINDOWS ? [".exe", ".cmd"] : [""];

/** Where the program is installed, or would be. */
export function programPath(): string {
  const paths = SUFFIXES.map((suffix) => statePath("bin", `specweave${suffix}`));
  return paths.find(exists) ?? paths[0]!;
}

/** The folders on `PATH`, in order. */
export function pathFolders(): string[] {
  return (Deno.env.get("PATH") ?? "").split(IS_WINDOWS ? ";" : ":").filter(Boolean);
}

/** Every program named `specweave` on `PATH`, first one first, and whether it is this one. */
export function programsOnPath(): { path: string; ours: boolean }[] {
  const ours = ifExists(() => Deno.realPathSync(programPath()));
  return pathFolders()
    .flatMap((folder) => SUFFIXES.map((suffix) => `${folder}/specweave${suffix}`))
    .flatMap((path) => {
      const real = realPathIfVisible(path);
      return real ? [{ path, ours: real === ours }] : [];
    });
}

/** Whether typing `specweave` starts this program. */
export function ownsName(): boolean {
  return programsOnPath()[0]?.ours ?? false;
}

/** What to type to start this program. */
export function programName(): string {
  return ownsName() ? "specweave" : PROGRAM_FROM_HOME;
}

function realPathIfVisible(path: string): string | undefined {
  try {
    return ifExists(() => Deno.realPathSync(path));
  } catch (error) {
    // A shell passes over such a folder too.
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
  }
}
