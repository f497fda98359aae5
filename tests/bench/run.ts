// `deno task bench [--quick] [SECTION...]`: installs the program and its peers, and times them side
// by side. `report.ts` lists the sections; the default is all.
import { $ } from "dax";
import { installPackages, loopbackOnly } from "../support/outside.ts";
import { SOURCE, withProgram } from "../support/suite.ts";
import { REAL_PACKAGES } from "./projects.ts";

const prefix = loopbackOnly();
const modules = await installPackages("peers", {
  "@google/gemini-cli-core": "0.61.0",
  "opencode-ai": "1.19.6",
  "specweave": "1.0.593",
});
const sources = await installPackages("sources", REAL_PACKAGES);
const { code } = await withProgram((env) =>
  $`${prefix} ${Deno.execPath()} run -A tests/bench/report.ts ${Deno.args}`.cwd(SOURCE).clearEnv()
    .env({ ...env, PEER_MODULES: modules, REAL_MODULES: sources }).noThrow()
);
Deno.exit(code);
