import assert from "node:assert/strict";
import { lock } from "../../lib/system/lock.ts";
import { startAgent } from "../support/agent.ts";
import { has, test } from "../support/machine.ts";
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

test("prune -- PATH names the commits and stashes that hold it, and drops them if asked", async (machine) => {
  await machine.repository("echo pushed > key");
  const agent = await startAgent(machine, { quick: true });
  await agent.shell("echo 1 > kept; git add kept; git commit -qm kept; git worktree add -q ../wt");
  await agent.shell("cp a.txt other; git stash -qu");
  machine.write("key", "marzipan 1\n");
  await agent.shell("git stash -qm private");
  machine.write("deep/key", "marzipan 2\n");
  await machine.save({ cwd: "../wt" });
  await agent.shell("git add deep; git commit -qm oops");
  await agent.shell("git stash drop -q; git reset -q --hard HEAD^");
  await machine.save();
  const before = await ids(machine, "--all");
  const { stderr } = await machine.refuses(
    "prune -- key deep",
    /still in .*stash "On main: private"/,
  );
  assert.match(stderr, /commits of main.* in 3 checkpoints[^]*prune --committed -- key deep/);
  assert.deepEqual(await ids(machine, "--all"), before);
  await machine.refuses("prune --committed -- key deep", /Add --yes/);
  const { removed, stillHeld } = await machine.json("prune --committed --yes -- key deep");
  assert.deepEqual([removed.length, stillHeld, await traces(machine, "marzipan")], [3, [], []]);
});

test("prune -- PATH takes out its staged LFS object, and no other", {
  needs: has("git-lfs"),
}, async (machine) => {
  await machine.sh("git lfs install --skip-repo");
  await machine.repository("git lfs track '*.bin'");
  await machine.sh(
    `echo nougat 1 > committed.bin; git add .; git commit -qm bin
    echo marzipan > staged.bin; echo nougat 2 > also.bin; git add .`,
  );
  await (await startAgent(machine, { quick: true })).shell("git reset -q --hard origin/main");
  await machine.ok("prune -- staged.bin");
  assert.deepEqual(await traces(machine, "marzipan"), []);
  await machine.refuses("prune -- committed.bin", /still in commits of main/);
  await machine.sh("rm -r .git/lfs");
  await machine.restore((await ids(machine))[0]);
  assert.equal(await machine.sh("cat *.bin"), "nougat 2\nnougat 1");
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
