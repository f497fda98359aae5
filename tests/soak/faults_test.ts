import assert from "node:assert/strict";
import { assertMigrated, assertRestored, installFormat1, OLD } from "../store/format_1.ts";
import { canMount, has, test, until } from "../support/machine.ts";
import { installerEnvironment, SOURCE } from "../support/suite.ts";
import { assertTidy, beforeCall, Rounds, scaled, storedSteps } from "./campaign.ts";

const lastError = async (machine) => (await machine.json("auto-handoff status")).lastError;

async function prepare(machine) {
  await machine.repository();
  await machine.ok("auto-handoff on --every 0");
  const rounds = new Rounds(machine);
  await rounds.next();
  return rounds;
}

test(
  "a disk that fills up at every stage of a save",
  { needs: await canMount() },
  async (machine) => {
    await using _disk = await machine.mountSmallDisk("~/.specweave", "16m");
    const rounds = await prepare(machine);
    let previous = await machine.turn();
    const outcomes = new Set();
    for (let step = 0; step <= scaled(80); step++) {
      await rounds.next();
      const free = Math.round(step / scaled(80) * 64) * 4096;
      await machine.sh(
        `cat /dev/zero > ~/.specweave/filler 2>/dev/null || truncate -s -${free} ~/.specweave/filler`,
      );
      if (step % 2) await machine.fire(beforeCall(machine));
      const receipt = await machine.turn();
      await machine.idle();
      outcomes.add(receipt.id === previous.id ? "failed" : "saved");
      if (receipt.id === previous.id) assert.ok(await lastError(machine));
      previous = receipt;
      // Whether or not there is room to finish it, a prune must cost nothing.
      if (step % 3 === 0) await machine.run("checkpoint prune");
      await machine.sh("rm ~/.specweave/filler");
    }
    assert.equal(outcomes.size, 2);
    await assertTidy(machine);
    await rounds.assertAllRestore();
  },
);

test("a disk that fills up at every stage of a migration", {
  needs: await canMount(),
}, async (machine) => {
  await using _disk = await machine.mountSmallDisk("~/.specweave", "2m");
  const outcomes = new Set();
  for (let step = 0; step <= scaled(100); step++) {
    await machine.sh("rm -rf ~/.specweave/store ~/.specweave/checkpoints");
    const old = installFormat1(machine);
    const free = Math.round((step / scaled(100)) ** 2 * 80) * 4096;
    await machine.sh(
      `cat /dev/zero > ~/.specweave/filler 2>/dev/null || truncate -s -${free} ~/.specweave/filler`,
    );
    const { code, stdout, stderr } = await machine.run("list --all --json");
    if (code === 0) assert.equal(JSON.parse(stdout).length, OLD.length);
    else assert.match(stderr, /full|space/i);
    outcomes.add(code);
    await machine.sh("rm ~/.specweave/filler");
    await assertMigrated(machine, old);
    await assertRestored(machine, [OLD[4]]);
  }
  assert.equal(outcomes.size, 2);
});

test("simultaneous hooks over many worktrees, while the user adds and commits", async (machine) => {
  await machine.repository();
  machine.enable();
  const worktrees = Array.from(
    { length: scaled(20) + (scaled(20) < 20 ? 2 : 0) },
    (_, n) => machine.path(`../w${n}`),
  );
  for (const path of worktrees) await machine.sh(`git worktree add -q ${path}`);
  const user = machine.sh(`until [ -e ../stop ]; do for path in ../w*; do
    echo $RANDOM > $path/a.txt; git -C $path add -A; git -C $path commit -qm work --allow-empty; echo $RANDOM > $path/new; done; done`);
  const fireAll = (each) =>
    Promise.all(
      worktrees.flatMap((cwd, n) =>
        Array.from({ length: each }, (_, k) => machine.fire({ cwd, session_id: `s${n}-${k % 3}` }))
      ),
    );
  await fireAll(10);
  await machine.settle();
  machine.write("../stop", "");
  await user;
  assert.equal(await lastError(machine), null);
  const receipts = await machine.json("checkpoint list --all");
  assert.equal(
    new Set(storedSteps(machine).map(({ session }) => session)).size,
    worktrees.length * 3,
  );
  for (const { id, head } of receipts) {
    assert.equal(
      await machine.sh(
        `specweave checkpoint restore ${id} --to ../c >/dev/null; git -C ../c rev-parse HEAD; rm -rf ../c`,
      ),
      head,
    );
  }
  await fireAll(1);
  await machine.settle();
  for (const [n, path] of worktrees.entries()) {
    await machine.restore(machine.receipt(`s${n}-0`, path).id, `--to ../c${n}`);
    assert.deepEqual(await machine.checkout(`../c${n}`), await machine.checkout(path));
  }
  await assertTidy(machine);
});

test("a git that hangs at each of its commands", async (machine) => {
  const rounds = await prepare(machine);
  machine.limit({ deadline: "1s" });
  const commands = ["status", "cat-file", "diff-tree", "update-index", "write-tree"];
  for (const command of commands.slice(0, scaled(commands.length))) {
    await rounds.next();
    const mend = await machine.fakeGit(`[ "$1" != ${command} ] || exec sleep 1000`);
    await machine.fire(beforeCall(machine));
    assert.equal(await machine.turn(), null);
    await machine.settle();
    await until(() => machine.processes().length === 0, `the end of a hung ${command}`);
    assert.match((await lastError(machine)).message, /deadline/);
    mend();
  }
  machine.limit({});
  await assertTidy(machine);
  await rounds.assertAllRestore();
});

test("a clock that jumps back", { needs: has("faketime") }, async (machine) => {
  const rounds = await prepare(machine);
  machine.enable("5m");
  const ids = [];
  for (const offset of ["+10d", "+5d", "+1h"]) {
    // A save that the tool waits for, since a worker would get the real clock.
    const input = beforeCall(machine);
    await machine.spawn([
      "faketime",
      "--exclude-monotonic",
      "-f",
      offset,
      machine.program,
      "usage-guard",
    ], { input });
    await machine.idle();
    const { id, at } = storedSteps(machine).at(-1);
    assert.ok(Date.parse(at) > Date.now());
    ids.unshift(id);
    await rounds.next();
  }
  ids.unshift((await machine.turn()).id);
  await machine.ok("checkpoint prune");
  assert.deepEqual((await machine.json("checkpoint list")).map(({ id }) => id), ids);
  await assertTidy(machine);
  await rounds.assertAllRestore();
});

test("upgrades while hooks fire", async (machine) => {
  const rounds = await prepare(machine);
  const env = { ...await installerEnvironment(), PATH: machine.env.PATH };
  let isUpgrading = true;
  const upgrades = machine.sh(
    `for n in $(seq ${scaled(10)}); do "${Deno.execPath()}" run -A install.ts --no-compile; done`,
    { cwd: SOURCE, env },
  )
    .finally(() => isUpgrading = false);
  let previous;
  while (isUpgrading) {
    const { id } = await machine.turn();
    assert.notEqual(id, previous);
    previous = id;
    await rounds.next();
  }
  await upgrades;
  assert.equal(await lastError(machine), null);
  await assertTidy(machine);
  await rounds.assertAllRestore();
});
