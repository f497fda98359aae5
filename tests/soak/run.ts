// `deno task soak [--short]`: the fault campaign. SEED chooses other moments to strike.
import { runSuite } from "../support/suite.ts";

const short = Deno.args.includes("--short");
const args = Deno.args.filter((arg) => arg !== "--short");
const env = { SOAK_SCALE: short ? "0.06" : "1", RUNS: short ? "1" : "50" };
Deno.exit(
  await runSuite([...args, "tests/soak/", ...short ? [] : ["tests/parsers_test.ts"]], { env }),
);
