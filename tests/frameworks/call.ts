import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";

const ROOT = new URL("../../", import.meta.url);

/** Evaluates an expression over a module `lib` and `cwd`, in a process with the machine's home. */
export async function call(machine, module, expression) {
  const script = `import * as lib from "${new URL(`lib/frameworks/${module}`, ROOT)}";
    const cwd = Deno.cwd();
    console.log(JSON.stringify(await ${expression}));`;
  const config = fileURLToPath(new URL("deno.json", ROOT));
  const { code, stdout, stderr } = await machine.spawn(
    [Deno.execPath(), "run", "-A", "--cached-only", "--config", config, "-"],
    { input: script, env: { DENO_DIR: await denoDir() } },
  );
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

/** Where the packages are, which the machine's own home does not have. */
async function denoDir() {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}
