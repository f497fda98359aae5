// `deno task test [deno test's arguments]`: installs the program once and tests that.
// THOROUGH=1 adds the slow tests, and more cases of each property.
// Set SPECWEAVE_PROGRAM to test another installed program, such as a compiled binary.
import { runSuite } from "./support/suite.ts";

const files = Deno.args.some((arg) => arg.startsWith("tests/"))
  ? []
  : ["--ignore=tests/clients,tests/fixtures,tests/soak,tests/windows", "tests/"];
// Tests spend much of their time waiting for other processes.
const env = { DENO_JOBS: Deno.env.get("DENO_JOBS") ?? String(2 * navigator.hardwareConcurrency) };
Deno.exit(await runSuite(["--parallel", ...Deno.args, ...files], { env }));
