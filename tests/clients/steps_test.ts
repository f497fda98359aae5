import assert from "node:assert/strict";
import { canMount, test } from "../support/machine.ts";
import { CLIENTS, converse, setUpApproved } from "./clients.ts";
import { REPLY, startModel } from "./mock_model.ts";

const PROMPT = "Add a greeting file";
const CAN_MOUNT = await canMount();

/** The skill is offered by name and description, and neither says any of this. */
function assertModelSawNothing({ requests }, machine) {
  for (const request of requests) {
    const text = request.replaceAll(machine.root, "").replace(/specweave-test-\w+/g, "");
    assert.equal(/.{0,80}(specweave|usage-guard).{0,80}/i.exec(text)?.[0], undefined);
  }
}

const FAULTS = {
  "the program removed": (machine) => Deno.removeSync(machine.program),
  async "a full disk"(machine, stack) {
    stack.use(await machine.mountSmallDisk("~/.specweave", "1m"));
    await machine.sh("cat /dev/zero > ~/.specweave/filler || true");
  },
  // The tools run git too, so only ours hangs.
  "a hung git": (machine) =>
    machine.fakeGit(
      `grep -qaE 'usage-guard|checkpoint-worker' /proc/$PPID/cmdline && exec sleep 600`,
    ),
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
      await cause(machine, stack);
      // A hung save is not waited for; it ends with the machine.
      const line = client.ask(PROMPT);
      const { code, stdout, stderr } = await machine.spawn(["timeout", "90", "bash", "-c", line]);
      assert.deepEqual([code, machine.read("ran.txt")], [0, "ran\n"], stdout + stderr);
      assert.ok(stdout.includes(REPLY));
      assert.equal(model.requests.length, 2);
      assertModelSawNothing(model, machine);
    });
  }
}
