import { homeDir, isAbsolutePath } from "../../system/home.ts";

/** The folder that holds every workspace: `FLOWDECK_PLAN_DIR`, or `~/.fd-plan`. It need not exist. */
export function planRoot(): string {
  const root = (Deno.env.get("FLOWDECK_PLAN_DIR") || "~/.fd-plan").replace(
    /^~(?=[\\/]|$)/,
    homeDir,
  );
  return (isAbsolutePath(root) ? root : `${Deno.cwd()}/${root}`).replace(/(?<=.)[\\/]$/, "");
}
