import assert from "node:assert/strict";
import { canMount, test } from "../support/machine.ts";
import { CLIENTS, converse, savedSteps, setUpApproved } from "./clients.ts";
import { REPLY, startModel } from "./mock_model.ts";

const PROMPT = "Add a greeting file";
/** The cap of three seconds, and some for a busy machine to start and end a process. */
const LONGEST_WAIT = 4000;
const CAN_MOUNT = await canMount();

/** The skill is offered by name and description, and neither says any of this. */
function assertModelSawNothing({ requests }, machine) {
  for (const request of requests) {
    const text = request.replaceAll(machine.root, "").replace(/specweave-test-\w+/g, "");
    assert.equal(/.{0,80}(specweave|usage-guard).{0,80}/i.exec(text)?.[0], undefined);
  }
}

/** Times the hook before the call, and passes on its output and exit code. Gives a way to ask. */
function timeHook(machine) {
  const log = machine.path("../waits");
  const real = Deno.realPathSync(machine.program);
  Deno.removeSync(machine.program);
  machine.write(
    machine.program,
    `#!/bin/bash
[ "$1" = usage-guard ] || exec '${real}' "$@"
payload=$(cat); began=$(date +%s%3N); [ -e '${machine.path("ran.txt")}' ]; isBefore=$?
'${real}' "$@" <<< "$payload"; code=$?
[[ $isBefore = 1 && $payload = *ran.txt* ]] && echo $(($(date +%s%3N) - began)) >> '${log}'
exit $code
`,
    0o755,
  );
  return () => {
    assert.ok(machine.exists(log), "the hook ran before the call");
    return Math.max(...machine.read(log).trim().split("\n").map(Number));
  };
}

/** Each causes a fault, and gives the check that the save before the call really met it. */
const FAULTS = {
  "the program removed"(machine) {
    Deno.removeSync(machine.program);
    return () => assert.deepEqual(savedSteps(machine), []);
  },
  async "a full disk"(machine, stack) {
    const waited = timeHook(machine);
    stack.use(await machine.mountSmallDisk("~/.specweave", "1m"));
    await machine.sh("cat /dev/zero > ~/.specweave/filler || true");
    return () => assert.deepEqual([waited() < LONGEST_WAIT, savedSteps(machine)], [true, []]);
  },
  async "a hung git"(machine) {
    const waited = timeHook(machine);
    // The tools run git too, so only ours hangs.
    await machine.fakeGit(
      `grep -qaE 'usage-guard|checkpoint-worker' /proc/$PPID/cmdline && exec sleep 600`,
    );
    return () => assert.ok(waited() > 2000 && waited() < LONGEST_WAIT, `${waited()} ms`);
  },
};

for (const [name, client] of Object.entries(CLIENTS)) {
  test(`${name}: a file written and cleaned away in one turn is in a checkpoint`, async (machine) => {
    await using model = startModel({
      calls: [client.write(machine.path("hello.txt")), client.shell("git clean -fd")],
    });
    await setUpApproved(machine, name, model);
    const { stdout, stderr } = await converse(machine, client.ask(PROMPT));
    assert.ok(model.requests.at(-1).includes("Removing hello.txt"), stdout + stderr);
    assertModelSawNothing(model, machine);

    const versions = [];
    for (const { id } of await machine.json("list")) {
      versions.push((await machine.run(["show", `${id}:hello.txt`])).stdout);
    }
    assert.ok(versions.includes("hello\n"));
    await machine.ok("recover --yes");
    assert.equal(machine.read("hello.txt"), "hello\n");
  });

  for (const [fault, cause] of Object.entries(FAULTS)) {
    const needs = fault !== "a full disk" || CAN_MOUNT;
    test(`${name}: the call still runs with ${fault}`, { needs }, async (machine) => {
      await using model = startModel({ calls: [client.shell("echo ran > ran.txt")] });
      await setUpApproved(machine, name, model);
      await using stack = new AsyncDisposableStack();
      const assertWasMet = await cause(machine, stack);
      // A hung save is not waited for; it ends with the machine.
      const line = client.ask(PROMPT);
      const { code, stdout, stderr } = await machine.spawn(["timeout", "90", "bash", "-c", line]);
      assert.deepEqual([code, machine.read("ran.txt")], [0, "ran\n"], stdout + stderr);
      assert.ok(stdout.includes(REPLY));
      assert.equal(model.requests.length, 2);
      assertWasMet();
      assertModelSawNothing(model, machine);
    });
  }
}
