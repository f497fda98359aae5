// Prints the report. `run.ts` starts this with a scratch home folder and no network.
import { cpus } from "node:os";
import { Machine } from "../support/machine.ts";
import { assertLoopbackOnly } from "../support/outside.ts";
import { benchBulk } from "./bulk.ts";
import { benchCommits } from "./commits.ts";
import { benchDay } from "./day.ts";
import { benchDisk } from "./disk.ts";
import { benchHistory } from "./history.ts";
import { benchHook } from "./hook.ts";
import { benchMany } from "./many.ts";
import { QUICK } from "./measure.ts";
import { benchRestore } from "./restore.ts";
import { benchLarge, benchReal, benchSave } from "./save.ts";
import { benchTransfer } from "./transfer.ts";
import { benchUntracked } from "./untracked.ts";

const SECTIONS = {
  hook: benchHook,
  save: benchSave,
  real: benchReal,
  large: benchLarge,
  bulk: benchBulk,
  untracked: benchUntracked,
  history: benchHistory,
  restore: benchRestore,
  transfer: benchTransfer,
  disk: benchDisk,
  commits: benchCommits,
  many: benchMany,
  day: benchDay,
};

assertLoopbackOnly();
const asked = Deno.args.filter((word) => word !== "--quick");
const unknown = asked.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown) {
  console.error(
    `There is no section "${unknown}". Choose from ${Object.keys(SECTIONS).join(", ")}`,
  );
  Deno.exit(2);
}

{
  await using machine = new Machine();
  const versions = await machine.sh(
    "git --version; node --version; jj --version 2>/dev/null | cut -d- -f1 || true",
  );
  const hardware = `${cpus().length} cores of ${cpus()[0].model}`;
  console.log(`${hardware}; Deno ${Deno.version.deno}; ${versions.replaceAll("\n", "; ")}\n`);
}
if (QUICK) console.log("A quick run only shows that the sections work. Ignore its figures.\n");
for (const name of asked.length > 0 ? asked : Object.keys(SECTIONS)) {
  const start = performance.now();
  try {
    await SECTIONS[name]();
  } catch (error) {
    // The other sections are still worth having.
    console.error(error);
    Deno.exitCode = 1;
  }
  console.error(`(${name}: ${Math.round((performance.now() - start) / 1000)} s)\n`);
}
