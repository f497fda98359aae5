import { $ } from "dax";
import { until } from "../support/machine.ts";

/** Serves one empty repository on loopback, until the result is disposed of. */
export async function serveRemote() {
  const folder = Deno.makeTempDirSync({ prefix: "specweave-remote-" });
  const env = { PATH: Deno.env.get("PATH"), HOME: folder };
  const git = (args) => $`git ${args}`.cwd(folder).clearEnv().env(env).quiet();
  await git(["init", "--bare", "--initial-branch=main", "remote.git"]);
  const port = freePort();
  const daemon = new Deno.Command(`${await git(["--exec-path"]).text()}/git-daemon`, {
    args: [
      ...["--listen=127.0.0.1", `--port=${port}`, `--base-path=${folder}`],
      ...["--export-all", "--enable=receive-pack"],
    ],
    clearEnv: true,
    env,
  }).spawn();
  const url = `git://127.0.0.1:${port}/remote.git`;
  await until(async () => (await git(["ls-remote", url]).noThrow()).code === 0, "git daemon");
  return {
    url,
    async [Symbol.asyncDispose]() {
      daemon.kill();
      await daemon.status;
      Deno.removeSync(folder, { recursive: true });
    },
  };
}

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}
