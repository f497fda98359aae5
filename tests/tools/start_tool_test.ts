import assert from "node:assert/strict";
import { join } from "node:path";
import { test, WINDOWS } from "../support/machine.ts";
import { SOURCE } from "../support/suite.ts";

function start(machine, { name, prompt, env }) {
  machine.write("../prompt.md", prompt);
  const driver = [
    "--config",
    join(SOURCE, "deno.json"),
    join(SOURCE, "tests/support/start_driver.ts"),
  ];
  return machine.spawn([Deno.execPath(), "run", "-A", ...driver, name, "../prompt.md", "--more"], {
    env: { DENO_DIR: Deno.env.get("DENO_DIR"), PATH: machine.bin, ...env },
  });
}

test("a tool gets the prompt and no caller's session, outlasts Ctrl+C, and gives its exit code", {
  needs: !WINDOWS,
}, async (machine) => {
  const script = `kill -INT $PPID; printf '%s|' "$@" "$CLAUDECODE$CODEX_THREAD_ID" "$CODEX_HOME"`;
  machine.write("../bin/codex", `#!/bin/sh\n${script}; exit 7\n`, 0o755);
  const env = { CLAUDECODE: "1", CODEX_THREAD_ID: "t", CODEX_HOME: "kept" };
  assert.deepEqual(await start(machine, { name: "codex", prompt: "- a\nb", env }), {
    code: 7,
    stdout: "Carry on:\n- a\nb|--more||kept|",
    stderr: "",
  });
  const long = await start(machine, { name: "codex", prompt: "x".repeat(200_000) });
  assert.match(long.stdout, /^Read \.\.\/prompt\.md and carry on/);
  const absent = await start(machine, { name: "grok", prompt: "x" });
  assert.match(absent.stderr, /Cannot start grok: it is not on PATH/);
});
