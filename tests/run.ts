// `deno task test [deno test's arguments]`: installs the program once and tests that.
// THOROUGH=1 adds the slow tests, and more cases of each property.
// Set SPECWEAVE_PROGRAM to test another installed program, such as a compiled binary.
import { runSuite } from "./support/suite.ts";

/** These have tasks of their own. */
const ELSEWHERE = ["clients", "fixtures", "soak", "windows"];
/** These go through many variants of what other tests check once. */
const SLOW = [
  "auto/worker_test.ts",
  "capture/exact_diff_test.ts",
  "capture/odd_repositories_test.ts",
  "cli/browser_test.ts",
  "document/document_test.ts",
  "restore/repository_kinds_test.ts",
  "transfer/handoff_claims_test.ts",
];

const ignored = [...ELSEWHERE, ...Deno.env.has("THOROUGH") ? [] : SLOW];
const files = Deno.args.some((arg) => arg.startsWith("tests/"))
  ? []
  : [`--ignore=${ignored.map((name) => `tests/${name}`).join()}`, "tests/"];
// Tests spend much of their time waiting for other processes.
const env = { DENO_JOBS: Deno.env.get("DENO_JOBS") ?? String(navigator.hardwareConcurrency + 1) };
Deno.exit(await runSuite(["--parallel", ...Deno.args, ...files], { env }));
