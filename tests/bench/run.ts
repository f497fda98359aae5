// `deno task bench [SECTION...]`: installs the program and its peers, and times them side by side.
// The sections are hook, save, history and transfer; the default is all.
import { $ } from "dax";
import { installPackages, loopbackOnly } from "../support/outside.ts";
import { SOURCE, withProgram } from "../support/suite.ts";

const prefix = loopbackOnly();
const modules = await installPackages("peers", {
  "@google/gemini-cli-core": "0.61.0",
  "opencode-ai": "1.19.5",
  "specweave": "1.0.593",
});
await withProgram((env) =>
  $`${prefix} ${Deno.execPath()} run -A tests/bench/report.ts ${Deno.args}`.cwd(SOURCE).clearEnv()
    .env({ ...env, PEER_MODULES: modules })
);
