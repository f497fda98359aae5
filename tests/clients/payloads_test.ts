// What the real tools send to our hooks, recorded by a stand-in for the program.
import assert from "node:assert/strict";
import { SKILL_NAME } from "../../lib/install/wiring/skill.ts";
import { listNames } from "../../lib/system/files.ts";
import { parseHookEvent } from "../../lib/tools/hook_event.ts";
import { test, until } from "../support/machine.ts";
import { CLIENTS, converse, setUpApproved } from "./clients.ts";
import { startModel } from "./mock_model.ts";

// It is slow before a call, and notes whether the file outlasted the wait.
const RECORDER = `#!/bin/sh
record="$HOME/records/$(date +%s%N)"
cat > "$record.json"
if grep -q 'git clean' "$record.json"; then sleep 0.5; cp "$PROJECT/hello.txt" "$HOME/seen"; fi
`;

/** Puts the recorder in the program's place, and gives a way to read what it was sent. */
function record(machine) {
  Deno.removeSync(machine.program);
  machine.write(machine.program, RECORDER.replace("$PROJECT", machine.cwd), 0o755);
  Deno.mkdirSync(machine.path("~/records"));
  return () =>
    listNames(machine.path("~/records")).map((name) => machine.readJson(`~/records/${name}`));
}

for (const [name, client] of Object.entries(CLIENTS)) {
  test(`${name}: hooks fire around writing calls only, are waited for, and read rightly`, async (machine) => {
    const file = machine.path("hello.txt");
    await using model = startModel({
      calls: [
        client.read(machine.path("a.txt")),
        client.write(file),
        client.shell("git clean -fd"),
      ],
    });
    await setUpApproved(machine, name, model);
    const recorded = record(machine);
    const { stdout, stderr } = await converse(machine, client.ask("Add a greeting file"));
    await until(() => machine.processes().length === 0 || name === "codex");
    assert.deepEqual([machine.exists(file), machine.read("~/seen")], [false, "hello\n"], stderr);
    assert.doesNotMatch(stdout + stderr, /usage-guard|matcher|regex/i);
    assert.ok(model.requests[0].includes(SKILL_NAME), "the model is offered the skill");

    const payloads = recorded();
    const called = payloads.map((payload) => payload.toolName ?? payload.tool_name);
    assert.ok(!called.includes(client.read("").name), "a read-only tool starts no process");
    const events = await eventsOf(payloads.filter(({ status }) => status !== "completed"));
    const at = (moment) => events.filter((event) => event.moment === moment);
    assert.deepEqual(new Set(events.map(({ tool }) => tool)), new Set([name]));
    assert.equal(new Set(events.map(({ sessionId }) => sessionId)).size, 1);
    assert.match(at("prompt").map(({ prompt }) => prompt).join(), /^"?Add a greeting file"?$/);
    assert.deepEqual(at("before-call").map(({ call }) => call.targets()), [
      [{ kind: "path", path: file }],
      [{ kind: "git-clean", directory: machine.cwd, args: ["-f", "-d"] }],
    ]);
    assert.deepEqual([at("after-call").length, at("turn").length], [2, 1]);
  });
}

test("opencode: a subagent's prompt, call and end count towards the user's session", async (machine) => {
  const input = { description: "Side task", prompt: "Write notes", subagent_type: "general" };
  await using model = startModel({
    calls: [{ name: "task", input }, CLIENTS.opencode.shell("echo note > notes.txt")],
  });
  await setUpApproved(machine, "opencode", model);
  const recorded = record(machine);
  await converse(machine, CLIENTS.opencode.ask("Delegate"));
  const events = await eventsOf(recorded());
  assert.equal(new Set(events.map(({ sessionId }) => sessionId)).size, 1);
  assert.deepEqual(
    new Set(events.filter(({ subagent }) => subagent).map(({ moment }) => moment)),
    new Set(["prompt", "before-call", "after-call", "subagent-end"]),
  );
});

function eventsOf(payloads) {
  return Array.fromAsync(payloads, (payload) => parseHookEvent(payload, { limitHit: false }));
}
