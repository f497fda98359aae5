// `deno task soak [--short] [FILE...]`: the fault campaign. SEED chooses other moments to strike,
// and SOAK_SCALE multiplies the number of rounds.
import { runSuite } from "../support/suite.ts";

const short = Deno.args.includes("--short");
const args = Deno.args.filter((arg) => arg !== "--short");
const all = ["tests/soak/", ...short ? [] : ["tests/parsers_test.ts"]];
const files = args.some((arg) => arg.startsWith("tests/")) ? [] : all;
const scale = Deno.env.get("SOAK_SCALE") ?? (short ? "0.04" : "1");
const env = { SOAK_SCALE: scale, RUNS: short ? "1" : "50" };
Deno.exit(await runSuite([...args, ...files], { env }));
