import assert from "node:assert/strict";
import { join } from "node:path";
import { startAgent } from "../support/agent.ts";
import { canMount, test, WINDOWS } from "../support/machine.ts";
import { readOnly } from "./read_only.ts";
import { remoteBranches, secondMachine } from "./second_machine.ts";

const REQUEST = /## What was asked\n\n> Add tax to the cart/;

/** A Claude Code session is cut off, and then another session is opened. */
async function cutOff(machine) {
  const agent = await startAgent(machine, { quick: true });
  await agent.fire("UserPromptSubmit", { prompt: "Add tax to the cart" });
  await agent.write("tax.js", "export const tax = 0.2;\n");
  await machine.turn({}, { flags: ["--limit-hit"] });
  await machine.turn({ session_id: "s-2", hook_event_name: "SessionStart" });
}

function fakeTool(machine, name, script) {
  machine.write(join(machine.bin, name), `#!/bin/sh\n${script}\n`, 0o755);
}

test("continue starts the tool with the working session's document and claims", {
  needs: !WINDOWS,
}, async (machine) => {
  machine.copyFixture("specweave/spec-tasks/project");
  machine.write(".specweave/increments/0002-csv-export/ledger.jsonl", "");
  await machine.repository();
  await machine.ok("task claim 1", { env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s-1" } });
  await cutOff(machine);
  const holder = async () => (await machine.json("task list")).tasks[0].by;
  await machine.refuses("continue nano", /not a tool that can be started/);
  const prompt = await machine.ok("continue --print");
  assert.match(prompt, REQUEST);
  assert.equal(await holder(), "claude@laptop");

  // The store's lock can be had, so nothing holds it while the tool runs.
  fakeTool(
    machine,
    "codex",
    `printf %s "$1" > ../prompt; echo "$2"; specweave task whoami
     ! command -v flock > /dev/null || flock -w 10 ~/.specweave/store/lock true || exit 9; exit 7`,
  );
  await machine.refuses("continue", /needs TOOL\nhint: Choose one of: .*codex/, { code: 2 });
  const { code, stdout, stderr } = await machine.run("continue codex -- --search");
  assert.deepEqual([code, stdout], [7, "--search\ncodex@laptop\n"]);
  assert.match(stderr, /^Saved checkpoint \w+\.\nPassed on T-01\.\n$/);
  assert.equal(machine.read("../prompt"), prompt);
  assert.equal(await holder(), "codex@laptop");
  assert.equal(await machine.sh("find ~/.specweave -name prompt.md"), "");
  assert.deepEqual(Object.keys(await remoteBranches(machine)), ["main"]);
});

test("with no handoff waiting, pickup prints that document, in a sandbox too", async (machine) => {
  await machine.repository();
  await machine.ok("handoff --summary Earlier");
  await cutOff(machine);
  const { status, document } = await machine.json("pickup");
  assert.equal(status, "session");
  assert.match(document, REQUEST);
  assert.ok((await machine.ok("continue --print")).endsWith(document));

  await machine.sh("git remote set-url origin ../nowhere");
  await using _mount = await canMount() ? await readOnly(machine, machine.home) : undefined;
  assert.ok((await machine.refuses("pickup", /Cannot fetch/)).stdout.startsWith(document));
});

test("pickup --in starts the tool with the handoff's document", { needs: !WINDOWS }, async (a) => {
  await a.repository();
  await using b = await secondMachine(a);
  await a.sh("echo x > x; specweave handoff --summary Halfway");
  await b.refuses("pickup --in nano", /Cannot start nano/);
  assert.equal(b.exists("x"), false);
  fakeTool(b, "codex", `cat x; echo "$2"; printf %s "$1" > ../prompt; exit 3`);
  const { code, stdout } = await b.run("pickup --in codex -- --search");
  assert.equal(code, 3);
  assert.match(stdout, /^Picked up[^]*To undo: .*\nx\n--search\n$/);
  assert.match(b.read("../prompt"), /> Halfway/);
});
