import { join } from "node:path";
import { $ } from "dax";

export const SOURCE = join(import.meta.dirname, "..", "..");

/** What an install needs from this machine: its package cache and how to trust the registry. */
export async function installerEnvironment() {
  const { denoDir } = await $`${Deno.execPath()} info --json`.json();
  const network = Object.entries(Deno.env.toObject())
    .filter(([name]) =>
      /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|TMPDIR|TE?MP|DENO_(CERT|TLS_CA_STORE)|NPM_CONFIG_REGISTRY|(HTTPS?|NO)_PROXY)$/i
        .test(name)
    );
  return { ...Object.fromEntries(network), DENO_DIR: denoDir };
}

/** Runs `work` with an installed program, in an environment whose home folder is a scratch one. */
export async function withProgram(work) {
  const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "specweave-suite-" }));
  try {
    // Fills Deno's cache, bundler included, while the machine's own registry settings still apply.
    await $`${Deno.execPath()} install --quiet && ${Deno.execPath()} bundle --quiet lib/system/time.ts`
      .cwd(SOURCE).quiet("stdout");
    const env = { ...await installerEnvironment(), HOME: home, USERPROFILE: home };
    let program = Deno.env.get("SPECWEAVE_PROGRAM");
    if (!program) {
      await $`${Deno.execPath()} run -A install.ts --no-hooks --no-compile`.cwd(SOURCE).clearEnv()
        .env(env).quiet("stdout");
      program = join(
        home,
        ".specweave",
        "bin",
        Deno.build.os === "windows" ? "specweave.cmd" : "specweave",
      );
    }
    const settings = Object.entries(Deno.env.toObject()).filter(([name]) =>
      /^(SEED|RUNS|THOROUGH|NO_COLOR|DENO_JOBS)$/.test(name)
    );
    return await work({
      ...env,
      ...Object.fromEntries(settings),
      SPECWEAVE_PROGRAM: Deno.realPathSync(program),
    });
  } finally {
    Deno.removeSync(home, { recursive: true });
  }
}

/** Runs `deno test` against the installed program, and gives its exit code. */
export function runSuite(args, { prefix = [], env: more = {} } = {}) {
  return withProgram(async (env) => {
    const command = [...prefix, Deno.execPath(), "test", "-A", "--no-check", ...args];
    return (await $`${command}`.cwd(SOURCE).clearEnv().env({ ...env, ...more }).noThrow()).code;
  });
}
