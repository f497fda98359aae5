// Other people's programs: installed into `.cache/`, and run where only loopback exists.
import { join } from "node:path";
import { $ } from "dax";
import { readText } from "../../lib/system/files.ts";
import { SOURCE } from "./suite.ts";

/** Installs npm packages, without their install scripts, and gives the `node_modules` folder. */
export async function installPackages(name, dependencies) {
  const folder = join(SOURCE, ".cache", name);
  const manifest = JSON.stringify({ private: true, dependencies });
  if (readText(join(folder, "installed")) !== manifest) {
    Deno.mkdirSync(folder, { recursive: true });
    Deno.writeTextFileSync(join(folder, "package.json"), manifest);
    await $`npm install --ignore-scripts --no-audit --no-fund --loglevel=error`.cwd(folder);
    Deno.writeTextFileSync(join(folder, "installed"), manifest);
  }
  return join(folder, "node_modules");
}

/** What to put before a command so that it has no network but loopback. */
export function loopbackOnly() {
  if (Deno.build.os !== "linux") {
    throw new Error("Real clients run only on Linux, in a network namespace");
  }
  const user = Deno.uid() === 0 ? [] : ["--map-root-user"];
  return [
    "unshare",
    "--net",
    ...user,
    "sh",
    "-c",
    'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
    "sh",
  ];
}

/** Stops unless this process has been started behind {@linkcode loopbackOnly}. */
export function assertLoopbackOnly() {
  if (Deno.networkInterfaces().some(({ name }) => name !== "lo")) {
    throw new Error("Start this with its `deno task`");
  }
}

/** Keeps OpenCode from updating itself or installing anything. */
export function quietOpenCode(machine) {
  const dependencies = { "@opencode-ai/plugin": "1.19.6" };
  machine.write("~/.config/opencode/package.json", { dependencies });
  machine.write("~/.config/opencode/package-lock.json", {
    lockfileVersion: 3,
    packages: { "": { dependencies } },
  });
  Deno.mkdirSync(machine.path("~/.config/opencode/node_modules"));
  for (const what of ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS"]) {
    machine.env[`OPENCODE_DISABLE_${what}`] = "1";
  }
}
