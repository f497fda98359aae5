// `deno task test [deno test's arguments]`: installs the program once and tests that.
// Set SPECWEAVE_PROGRAM to test another installed program, such as a compiled binary.
import { runSuite } from "./support/suite.ts";

const files = Deno.args.some((arg) => arg.startsWith("tests/"))
  ? []
  : ["--ignore=tests/clients,tests/fixtures,tests/soak,tests/windows", "tests/"];
Deno.exit(await runSuite(["--parallel", ...Deno.args, ...files]));
