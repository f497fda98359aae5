// Long histories, saved by one process: starting the program for each step would take minutes.
import { join } from "node:path";

/**
 * Saves a step for each entry and gives their ids. An entry has the `files` to write first, a `cwd`,
 * its age in `days`, and any fields of a step. A number stands for that many random bytes.
 */
export async function makeHistory(machine, entries) {
  const script = [
    ...["run", "-A", "--no-check", "--quiet", "--cached-only"],
    ...["--config", join(import.meta.dirname, "..", "..", "deno.json")],
    join(import.meta.dirname, "save_steps.ts"),
  ];
  const { code, stdout, stderr } = await machine.spawn([Deno.execPath(), ...script], {
    input: JSON.stringify(
      entries.map((entry) => ({ ...entry, cwd: machine.path(entry.cwd ?? ".") })),
    ),
    env: { DENO_DIR: Deno.env.get("DENO_DIR") },
  });
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
