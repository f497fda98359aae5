// `deno task test:windows [deno test's arguments] [-- RUNNER ARG...]`: the tests that need no bash.
// RUNNER is the command that runs a Windows program, such as `wine`; it must find `deno` and `git`.
// Without one the tests run on this system.
import { $ } from "dax";
import { runSuite, SOURCE } from "../support/suite.ts";
import { serveRemote } from "./serve_remote.ts";

const FILES = [
  "tests/windows",
  "tests/frameworks/flowdeck/commands_test.ts",
  "tests/frameworks/specweave/samples_test.ts",
];
const REMOTE = "--remote=";

const split = Deno.args.includes("--") ? Deno.args.indexOf("--") : Deno.args.length;
const [args, runner] = [Deno.args.slice(0, split), Deno.args.slice(split + 1)];
Deno.exitCode = await (runner.length > 0 ? runThere() : runHere());

/** A Windows git without `sh` cannot use a folder as a remote, so this side serves one. */
async function runThere() {
  await using remote = await serveRemote();

  const command = $`${runner} deno run -A tests/windows/run.ts ${REMOTE + remote.url} ${args}`;
  return (await command.cwd(SOURCE)
    .noThrow()).code;
}

function runHere() {
  const url = args.find((arg) => arg.startsWith(REMOTE))?.slice(REMOTE.length);
  const rest = args.filter((arg) => !arg.startsWith(REMOTE));
  const files = rest.some((arg) => arg.startsWith("tests/")) ? [] : FILES;
  return runSuite([...rest, ...files], { env: url ? { SPECWEAVE_TEST_REMOTE: url } : {} });
}
