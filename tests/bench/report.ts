import { cpus } from "node:os";
import { Machine } from "../support/machine.ts";
import { assertLoopbackOnly } from "../support/outside.ts";
import { benchHistory, benchTransfer } from "./commands.ts";
import { benchHook } from "./hook.ts";
import { benchSave } from "./save.ts";

assertLoopbackOnly();
const SECTIONS = {
  hook: benchHook,
  save: benchSave,
  history: benchHistory,
  transfer: benchTransfer,
};

{
  await using machine = new Machine();
  const versions = await machine.sh(
    "git --version; node --version; jj --version 2>/dev/null | cut -d- -f1 || true",
  );
  console.log(
    `${cpus().length} cores of ${cpus()[0].model}; Deno ${Deno.version.deno}; ${
      versions.replaceAll("\n", "; ")
    }\n`,
  );
}
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(SECTIONS)) await SECTIONS[name]();
