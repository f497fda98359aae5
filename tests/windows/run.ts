// `deno task test:windows [deno test's arguments] [-- RUNNER ARG...]`: the tests that need no bash.
// RUNNER is the command that runs a Windows program, such as `wine`; it must find `deno` and `git`.
// Without one the tests run on this system.
import { $ } from "dax";
import { runSuite, SOURCE } from "../support/suite.ts";

const FILES = [
  "tests/windows",
  "tests/frameworks/flowdeck/commands_test.ts",
  "tests/frameworks/specweave/samples_test.ts",
];

const split = Deno.args.includes("--") ? Deno.args.indexOf("--") : Deno.args.length;
const [args, runner] = [Deno.args.slice(0, split), Deno.args.slice(split + 1)];
if (runner.length > 0) {
  const there = $`${[...runner, "deno", "run", "-A", "tests/windows/run.ts", ...args]}`;
  Deno.exit((await there.cwd(SOURCE).noThrow()).code);
}
const files = args.some((arg) => arg.startsWith("tests/")) ? [] : FILES;
Deno.exit(await runSuite([...args, ...files]));
