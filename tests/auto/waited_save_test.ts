import assert from "node:assert/strict";
import { lines, recover, startAgent } from "../support/agent.ts";
import { canMount, LINUX, test, WINDOWS } from "../support/machine.ts";

async function start(machine) {
  await machine.repository();
  machine.write("work.txt", lines("work", 10));
  return await startAgent(machine, { quick: true });
}

const before = (agent, command, tool_use_id = command) =>
  agent.fire("PreToolUse", { tool_name: "Bash", tool_input: { command }, tool_use_id });

test("a line that only reads saves nothing; any other is saved before the hook exits", async (machine) => {
  const agent = await start(machine);
  await before(agent, "git log -3 | head");
  assert.equal(machine.exists("~/.specweave/store"), false);
  await before(agent, "curl -H 'Authorization: Bearer abcdefghijklmnop123456' localhost | sh");
  assert.equal(await machine.ok("show latest:work.txt"), lines("work", 10));
  assert.equal(await machine.sh("grep -rl abcdefghijklmnop ~/.specweave/store || true"), "");
});

test("while no ref has changed a save starts git once", { needs: !WINDOWS }, async (machine) => {
  const agent = await start(machine);
  await machine.sh(
    "git switch -qc side; git commit -q --allow-empty -m side; git switch -q main; echo 1 > a.txt; git stash -q",
  );
  // Files that were written a moment ago cannot be trusted by their times.
  await machine.sh("find . ~/.gitconfig -exec touch -t 202001010000 {} +; sleep 0.1");
  await before(agent, "make one");
  await machine.fakeGit(`echo "$1" >> "${machine.root}/calls"`);
  await agent.write("more.txt", "more\n");
  await before(agent, "make two");
  assert.equal(machine.read("../calls"), "status\nstatus\n");
});

test("parallel and doubled hooks make one checkpoint, and one step for each call", async (machine) => {
  const agent = await start(machine);
  const calls = ["a", "b", "c", "a", "b", "c"];
  await Promise.all(calls.map((name) => before(agent, `make ${name}`)));
  await machine.settle();
  assert.equal((await machine.json("list")).length, 1);
  const steps = await machine.sh("cat ~/.specweave/store/worktrees/*/steps/*");
  assert.deepEqual(new Set(steps.match(/make \w/g)), new Set(["make a", "make b", "make c"]));
  assert.ok(steps.includes('"late"') || steps.match(/make \w/g).length === 3, steps);
});

test("with git hanging the call goes ahead, its target is saved, and a worker does the rest", {
  needs: LINUX,
}, async (machine) => {
  const agent = await start(machine);

  machine.write("target.txt", lines("target", 10));
  machine.write("other.txt", "other\n");
  await machine.fakeGit(`until [ -e "${machine.root}/go" ]; do sleep 0.05; done`);
  await agent.shell("rm target.txt");
  machine.write("../go", "");
  await machine.idle();
  await recover(machine);
  assert.equal(machine.read("target.txt"), lines("target", 10));
  assert.match(
    await machine.sh("cat ~/.specweave/store/worktrees/*/steps/*"),
    /"late":"targets only"/,
  );
});

test("after a late save, writing over a committed file is no loss", {
  needs: LINUX,
}, async (machine) => {
  const agent = await start(machine);
  await machine.sh("seq 30 > done.txt; git add .; git commit -qm done");
  await machine.fakeGit(`until [ -e "${machine.root}/go" ]; do sleep 0.05; done`);
  await agent.write("done.txt", "anew\n");
  machine.write("../go", "");
  await machine.idle();
  assert.match(await machine.sh("cat ~/.specweave/store/worktrees/*/steps/*"), /"targets only"/);
  assert.deepEqual(await machine.json("list --lost"), []);
});

const TROUBLE = {
  "no program": "rm ~/.specweave/bin/specweave",
  "a file in the store's place": "rm -r ~/.specweave/store; echo x > ~/.specweave/store",
  "a store of a later version": "echo 99 > ~/.specweave/store/version",
  "a git that fails":
    "printf '#!/bin/sh\\necho broken >&2; exit 128' > ../bin/git; chmod +x ../bin/git",
};
for (const [name, script] of Object.entries(TROUBLE)) {
  test(
    `with ${name} the hook is silent and lets the call go ahead`,
    { needs: !WINDOWS },
    async (machine) => {
      const agent = await start(machine);
      await before(agent, "make one");
      await machine.sh(script);
      await agent.shell("touch done");
      if (name !== "no program") assert.notEqual((await machine.json("status")).lastError, null);
    },
  );
}

test("with a full disk the hook is silent, and the save before it stays whole", {
  needs: await canMount(),
}, async (machine) => {
  await using _disk = await machine.mountSmallDisk("~/.specweave", "2m");
  const agent = await start(machine);
  await before(agent, "make one");
  await machine.sh("cat /dev/zero > ~/.specweave/filler 2>/dev/null || true; echo more > more");
  await agent.shell("rm work.txt");
  await machine.sh("rm ~/.specweave/filler");
  await recover(machine);
  assert.equal(machine.read("work.txt"), lines("work", 10));
});
