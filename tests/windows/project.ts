import assert from "node:assert/strict";
import { WINDOWS } from "../support/machine.ts";

export const onWindows = { needs: WINDOWS };

/** Runs git, which must succeed, and gives its trimmed stdout. A string is split at its spaces. */
export async function git(machine, args, options = {}) {
  const words = typeof args === "string" ? args.split(" ") : args;
  const { code, stdout, stderr } = await machine.spawn(["git", ...words], options);
  assert.equal(code, 0, `git ${args}\n${stderr}`);
  return stdout.trimEnd();
}

/** Makes the project a repository as Git for Windows would, with `a.txt` and `b.txt` committed. */
export async function makeProject(machine) {
  machine.write(
    "~/.gitconfig",
    `${machine.read("~/.gitconfig")}[core]\nautocrlf = true\nsymlinks = false\n`,
  );
  machine.write("a.txt", "a\r\n");
  machine.write("b.txt", "b\r\n");
  machine.write(".gitignore", ".env\r\n");
  for (const args of ["init -q", "add -A", "commit -qm first"]) await git(machine, args);
}

/** Fails if a hook or a worker has recorded a failure. */
export async function assertNoError(machine) {
  assert.equal((await machine.json("status")).lastError, null);
}

/** Runs an agent's shell call that removes a file or a folder. */
export function removeThrough(agent, path, command = `rm -rf '${path}'`) {
  const remove = () => Deno.removeSync(agent.machine.path(path), { recursive: true });
  return agent.call("Bash", { command }, remove);
}
