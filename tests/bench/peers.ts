// Other programs' snapshots of the same worktree, as cases for `medians`.
import { join } from "node:path";
import { has } from "../support/machine.ts";
import { quietOpenCode } from "../support/outside.ts";
import { shellLine } from "./cases.ts";
import { peer } from "./measure.ts";

const PEERS = {
  "Gemini CLI"(machine) {
    const script = join(import.meta.dirname, "gemini_snapshot.mjs");
    const line = `node "${script}" "${peer("@google/gemini-cli-core/dist/src/index.js")}"`;
    const run = async () => Number((await machine.sh(line)).split("\n").at(-1));
    return { ...shellLine(machine, line), run };
  },
  "OpenCode"(machine) {
    quietOpenCode(machine);
    const program = peer(`opencode-linux-${process.arch}/bin/opencode`);
    return shellLine(machine, `"${program}" debug snapshot track`);
  },
  async "jj"(machine) {
    await machine.sh("mv .git ..; jj git init --no-colocate; mv ../.git .");
    return shellLine(machine, "jj --config snapshot.max-new-file-size=100MB util snapshot");
  },
};

/** The cases by the peer's name, each with the fields of `more`. jj is left out unless on PATH. */
export async function peerCases(machine, { names = Object.keys(PEERS), ...more } = {}) {
  const cases = {};
  for (const name of names.filter((name) => name !== "jj" || has("jj"))) {
    cases[name] = { ...await PEERS[name](machine), ...more };
  }
  return cases;
}
