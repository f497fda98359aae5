// The maintainers' tasks: `deno task compile [TARGET...]`, `archive` and `docs`.
import { join } from "node:path";
import { SOURCE } from "../lib/install/build.ts";
import { buildArchive, compileAll } from "../lib/install/release.ts";
import { Failure } from "../lib/system/failure.ts";
import { commandReference } from "./help.ts";
import { errorLines, print, tell } from "./output.ts";

const dist = join(SOURCE, "dist");

const JOBS: Record<string, (args: string[]) => Promise<string[]>> = {
  compile: (targets) => compileAll(dist, targets.length > 0 ? targets : undefined),
  archive: async () => [await buildArchive(dist)],
  async docs() {
    const path = join(SOURCE, "docs", "commands.md");
    await Deno.writeTextFile(path, await commandReference());
    return [path];
  },
};

try {
  print(await JOBS[Deno.args[0]!]!(Deno.args.slice(1)));
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  tell(...errorLines({ message: error.message }));
  Deno.exit(1);
}
