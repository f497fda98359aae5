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
  const isInstalled = !/^\w+$/.test(line) ||
    folders.some((folder) => exists(`${folder}/${line}${IS_WINDOWS ? ".exe" : ""}`));
  if (line && line !== "cat" && isInstalled) return line;
}
