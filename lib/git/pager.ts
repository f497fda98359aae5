import { exists } from "../system/files.ts";
import { IS_WINDOWS } from "../system/home.ts";
import { gitEnvironment } from "./environment.ts";
import { Git } from "./git.ts";

/** The shell line of the pager that git would use here; `undefined` for none, or one that is not installed. */
export async function userPager(): Promise<string | undefined> {
  const env = { ...gitEnvironment(), GIT_PAGER: Deno.env.get("GIT_PAGER") };
  const line = await new Git({ cwd: Deno.cwd(), env, config: {} }).text(["var", "GIT_PAGER"], {
    accept: [1, 128],
  });
  const folders = (Deno.env.get("PATH") ?? "").split(IS_WINDOWS ? ";" : ":");
  // Only a plain program with its arguments can be looked up; the shell has to judge any other line.
  const [, program] = /^([\w./-]+)(?: [^|&;]*)?$/.exec(line) ?? [];
  const places = program?.includes("/") ? [program] : folders.map((one) => `${one}/${program}`);
  const endings = IS_WINDOWS ? ["", ".exe", ".com", ".cmd", ".bat"] : [""];
  const isInstalled = !program || places.some((path) => endings.some((end) => exists(path + end)));
  if (line && line !== "cat" && isInstalled) return line;
}
