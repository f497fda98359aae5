import assert from "node:assert/strict";
import { lock } from "../../lib/system/lock.ts";
import { startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";
import { ids, saveText, stateFiles, tidy, traces } from "./inspect.ts";

test("prune drops one checkpoint or a worktree's, content and commits included", async (machine) => {
  await machine.repository();
  const kept = await saveText(machine, "kept");
  await machine.sh("echo regretted > c; git add c; git commit -qm c");
  const dropped = await saveText(machine, "regretted too");
  await machine.ok(`checkpoint prune ${dropped.id}`);
  assert.deepEqual([await ids(machine), await traces(machine, "regretted")], [[kept.id], []]);
  await machine.restore((await machine.save()).id, "--to ../copy");
  assert.deepEqual(await machine.checkout("../copy"), await machine.checkout());
  await machine.refuses("checkpoint prune --worktree .", /Add --yes/);
  await machine.ok("checkpoint prune --worktree . --yes");
  assert.deepEqual(stateFiles(machine, /^checkpoints|pools|worktrees/), []);
});

test("prune --worktree takes a folder that is gone, and never the repository around it", async (machine) => {
  await machine.sh("git init -q; echo wt > .gitignore; mkdir -p wt/emptied; git init -q wt/gone");
  const { id } = await machine.save();
  await saveText(machine, 1, { cwd: "wt/gone" });
  await machine.sh("rm -rf wt/gone");
  for (const folder of ["wt/old", "wt/emptied"]) {
    await machine.refuses(`checkpoint prune --worktree ${folder} --yes`, /it has none/);
  }
  await machine.ok("checkpoint prune --worktree wt/gone --yes");
  assert.deepEqual(await ids(machine, "--all"), [id]);
});

test("prune -- PATH leaves no trace of the content, and keeps the rest", async (machine) => {
  await machine.repository("echo ignored > .gitignore");
  const agent = await startAgent(machine, { quick: true });
  await agent.turn("Set it up", async () => {
    await agent.shell(
      "echo marzipan 1 | tee ignored staged > plain; git add staged; echo 1 > kept",
    );
    await agent.shell("echo marzipan 2 > ~/outside");
    await agent.shell("rm ~/outside plain");
  });
  await agent.fire("PreToolUse", {
    tool_name: "Bash",
    tool_input: { command: "echo marzipan 3 > plain" },
  });
  const before = await ids(machine);
  await tidy(machine);
  // As a kill leaves them: a pack without its index, and a log that was not yet renamed.
  await machine.sh(
    `cd ~/.specweave/store; pack=$(grep -l marzipan pools/*/sha1/pack/*.pack | head -1)
    cp $pack $pack.old.pack; for log in worktrees/*/steps/*; do cp $log $log.0.tmp; done`,
  );
  assert.notDeepEqual(await traces(machine, "marzipan"), []);
  await machine.ok(`checkpoint prune -- ignored staged plain ${machine.path("~/outside")}`);
  assert.deepEqual(await traces(machine, "marzipan"), []);
  assert.deepEqual(await ids(machine), before);
  await machine.restore(before.at(-1), "--to ../copy");
  assert.deepEqual([machine.read("../copy/kept"), machine.exists("../copy/staged")], [
    "1\n",
    false,
  ]);
  const { code, stdout, stderr } = await machine.run("recover --yes");
  assert.equal(code, 1, stdout + stderr);
  assert.doesNotMatch(stderr, /damaged/);
  assert.equal(await machine.ok(`show ${(await machine.save()).id}:staged`), "marzipan 1\n");
});

test("looking and restoring never prune", async (machine) => {
  const all = [await saveText(machine, 1), await saveText(machine, 2), await saveText(machine, 3)];
  machine.limit({ storeSize: "1k" });
  const [{ id }] = all;
  for (
    const command of [`restore ${id} --dry-run`, `show ${id}`, "status", `restore ${id} --yes`]
  ) {
    await machine.ok(command);
  }
  assert.deepEqual((await ids(machine)).slice(0, 3), all.map(({ id }) => id));
});

test("no save waits for a prune that is under way", async (machine) => {
  const first = await saveText(machine, 1);
  machine.limit({ storeSize: "1k" });
  using _pruning = await lock(machine.state("store", "upkeep"));
  const second = await saveText(machine, 2);
  machine.enable();
  machine.write("a.txt", "3\n");
  const third = await machine.turn();
  assert.deepEqual(await ids(machine), [first.id, second.id, third.id]);
});

test("a second note, or a turn without edits, never relabels a checkpoint", async (machine) => {
  machine.write("a.txt", "1\n");
  await machine.json("save -m first");
  const [before] = await machine.json("list");
  await machine.json("save -m second");
  machine.enable();
  assert.equal((await machine.turn()).id, before.id);
  const label = (
    { id, savedAt, trigger, request, sessionId },
  ) => [id, savedAt, trigger, request, sessionId];
  const after = await machine.json("list");
  assert.deepEqual(after.map(label), [label(before)]);
  assert.deepEqual(after[0].notes, ["first", "second"]);
});
