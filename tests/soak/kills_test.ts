import assert from "node:assert/strict";
import { assertMigrated, assertRestored, installFormat1, OLD } from "../store/format_1.ts";
import { ids, stateFiles, traces } from "../store/inspect.ts";
import { sleep, test, until } from "../support/machine.ts";
import {
  assertTidy,
  beforeCall,
  campaign,
  durationOf,
  kill,
  killWorkers,
  Rounds,
} from "./campaign.ts";

async function prepare(machine) {
  await machine.repository();
  machine.enable();
  const rounds = new Rounds(machine);
  await rounds.next();
  await machine.save();
  await rounds.next();
  return rounds;
}

test("workers killed at any moment", async (machine) => {
  const rounds = await prepare(machine);
  const duration = await durationOf(() => machine.turn());
  await campaign({ kills: 250, duration }, async (after) => {
    await rounds.next();
    await machine.fire();
    await sleep(after);
    return await killWorkers(machine);
  });
  await assertTidy(machine);
  await rounds.assertAllRestore();
});

test("waited-for and manual saves killed at any moment", async (machine) => {
  const rounds = await prepare(machine);
  const duration = await durationOf(() => machine.fire(beforeCall(machine)));
  await campaign({ kills: 250, duration }, async (after, round) => {
    await rounds.next();
    const wasRunning = await (round % 3
      ? kill(machine, "usage-guard", { after, input: beforeCall(machine) })
      : kill(machine, "save", { after }));
    // The next save trusts what the killed one left.
    if (round % 2) {
      await machine.fire(beforeCall(machine));
    }
    await until(() =>
      machine.processes().length === 0
    );
    return wasRunning;
  });
  await assertTidy(machine);
  await rounds.assertAllRestore();
});

test("compactions killed at any moment", async (machine) => {
  const rounds = await prepare(machine);
  // Each save is then more than a hundredth of the limit, and all of them fit.
  machine.limit({ storeSize: "100 MiB" });
  const save = async () => {
    await machine.sh(
      "echo bulk > .git/info/exclude; head -c 1048000 /dev/zero > bulk; echo $RANDOM >> bulk",
    );
    await rounds.next();
    await machine.fire(beforeCall(machine));
    await machine.idle();
  };
  await save();
  const duration = await durationOf(() => machine.ok("checkpoint-worker"));
  assert.deepEqual(stateFiles(machine, /new-/), []);
  await campaign({ kills: 250, duration }, async (after) => {
    await save();
    return await kill(machine, "checkpoint-worker", { after });
  });
  await assertTidy(machine);
  await rounds.assertAllRestore();
});

test("prunes killed at any moment", async (machine) => {
  await machine.repository();
  const rounds = new Rounds(machine);
  const ids = [];
  const save = async () => {
    await rounds.next();
    ids.push((await machine.save()).id);
  };
  for (const _ of [1, 2, 3, 4, 5]) await save();
  const duration = await durationOf(() => machine.ok(`checkpoint prune ${ids.shift()}`));
  await campaign({ kills: 200, duration }, async (after, round) => {
    await save();
    // The current receipt and the oldest, by turns.
    const doomed = round % 3 ? ids.shift() : ids.pop();
    const wasRunning = await kill(
      machine,
      `checkpoint prune ${doomed}`,
      { after },
    );
    assert.partialDeepStrictEqual(
      (await machine.json("checkpoint list")).map(({ id }) => id).reverse(),
      ids,
    );
    if (round % 25 === 0) await rounds.assertAllRestore();
    await machine.run(`checkpoint prune ${doomed}`);
    return wasRunning;
  });
  await assertTidy(machine);
  await rounds.assertAllRestore();
});

test("`prune -- PATH` killed at any moment leaves no trace once it is run again", async (machine) => {
  await machine.repository();
  const save = async () => {
    await machine.sh("echo marzipan $RANDOM > private; echo $RANDOM >> a.txt");
    return (await machine.save()).id;
  };
  const saved = [await save()];
  const duration = await durationOf(() => machine.ok("checkpoint prune -- private"));
  await campaign({ kills: 100, duration }, async (after) => {
    saved.push(await save());
    const wasRunning = await kill(machine, "checkpoint prune -- private", { after });
    await machine.ok("checkpoint prune -- private");
    assert.deepEqual(await traces(machine, "marzipan"), []);
    assert.equal(await machine.ok(`show ${saved.at(-1)}:a.txt`), machine.read("a.txt"));
    return wasRunning;
  });
  assert.deepEqual(await ids(machine), saved);
});

test("migrations killed at any moment, and while hooks fire", async (machine) => {
  installFormat1(machine);
  machine.enable();
  const duration = await durationOf(() => machine.ok("list"));
  await campaign({ kills: 150, duration }, async (after, round) => {
    await machine.sh("rm -r ~/.specweave/store ~/.specweave/checkpoints");
    const old = installFormat1(machine);
    machine.write("a.txt", `${round}\n`);
    const hooks = round % 2
      ? []
      : [beforeCall(machine, { session_id: "new" }), { session_id: "new" }];
    const [wasRunning] = await Promise.all([
      kill(machine, "list", { after }),
      ...hooks.map((payload) => machine.fire(payload)),
    ]);
    await machine.idle();
    await assertMigrated(machine, old);
    await assertRestored(machine, [OLD[round % OLD.length], OLD[4]]);
    if (hooks.length > 0) {
      assert.equal(await machine.ok(`show ${(await ids(machine)).at(-1)}:a.txt`), `${round}\n`);
    }
    return wasRunning;
  });
  await assertTidy(machine);
});
