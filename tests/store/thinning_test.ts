import assert from "node:assert/strict";
import { lines } from "../support/agent.ts";
import { test } from "../support/machine.ts";
import { daysAgo, editSteps, ids, saveText, tidy } from "./inspect.ts";
import { makeHistory } from "./made_history.ts";

const turns = (count, fields) =>
  Array.from({ length: count }, (_, at) => ({ files: { turn: `${at}\n` }, ...fields }));
const step = (name, fields) => ({ files: { [name]: "x\n" }, trigger: "before-call", ...fields });
/** What a build overwrites is no loss, so nothing is kept for that reason. */
const call = { id: "1", kind: "shell", text: "make" };
const size = async (machine) => (await machine.json("status")).size;

test("age takes steps after a week, and turns, notes and what precedes a loss after a month", async (machine) => {
  const entries = {
    oldTurn: step("a", { days: 31, trigger: "turn" }),
    oldStep: step("b", { days: 8 }),
    beforeLoss: step("c", { days: 8, files: { c: lines("work", 30) } }),
    afterLoss: step("d", { days: 8, files: { c: null } }),
    anotherOldStep: step("e", { days: 8 }),
    turn: step("f", { days: 8, trigger: "turn" }),
    noted: step("g", { days: 8, trigger: "manual", session: "manual", request: "note" }),
    youngStep: step("h", { days: 6 }),
    youngTurn: step("i", { days: 6, trigger: "turn" }),
  };
  const made = await makeHistory(machine, [...Object.values(entries), ...turns(20)]);
  const { removed } = await machine.json("checkpoint prune");
  assert.deepEqual(
    removed.map((id) => Object.keys(entries)[made.indexOf(id)]),
    ["oldTurn", "oldStep", "anotherOldStep"],
  );
  assert.equal(await machine.ok(`show ${made[2]}:c`), lines("work", 30));
});

test("a clock two months ahead takes nothing at first, and never the last 20 turns", async (machine) => {
  await machine.sh("mkdir ../other");
  const made = await makeHistory(machine, turns(23, { days: 60, cwd: "../other" }));
  machine.write("~/.specweave/store/times/thinned", daysAgo(60));
  await saveText(machine, 1);
  await tidy(machine);
  const thinned = machine.read("~/.specweave/store/times/thinned");
  assert.ok(thinned > daysAgo(1), "Each worker would believe the clock a little more");
  assert.deepEqual(await ids(machine, "", { cwd: "../other" }), made);
  machine.write("~/.specweave/store/times/thinned", daysAgo(1.1));
  await tidy(machine);
  assert.deepEqual(await ids(machine, "", { cwd: "../other" }), made.slice(-20));
});

test("a clock that has jumped back does not reorder the history", async (machine) => {
  const first = await saveText(machine, 1);
  editSteps(machine, ({ order }) => ({ order: order + 86_400_000, at: daysAgo(-1) }));
  const second = await saveText(machine, 2);
  assert.deepEqual(await ids(machine), [first.id, second.id]);
});

test("when space is short, ignored files go first, then steps, then the oldest turns", async (machine) => {
  await machine.sh("git init -q; echo local > .gitignore");
  const made = await makeHistory(
    machine,
    ["turn", "after-call", "turn", "after-call", "turn", "turn"].map((trigger, at) => (
      { files: { [`file${at}`]: "x\n", local: 100_000, db: 100_000 }, trigger, days: 2, call }
    )),
  );
  const pruneTo = async (storeSize) => {
    machine.limit({ storeSize });
    const { removed, size } = await machine.json("checkpoint prune");
    assert.ok(size <= storeSize);
    return removed.map((id) => made.indexOf(id));
  };
  assert.deepEqual(await pruneTo(900_000), []);
  await machine.refuses(`show ${made[0]}:local`, /no such file/);
  await machine.ok(`show ${made[5]}:local`);
  assert.deepEqual(await pruneTo(650_000), [1, 3]);
  assert.deepEqual(await pruneTo(520_000), [0]);
});

test("one worktree's bulk never pushes out another's last day", async (machine) => {
  await machine.sh("mkdir ../other");
  const made = await makeHistory(machine, [
    ...turns(3, { cwd: "../other" }),
    ...turns(3, { files: { db: 400_000 }, call }),
  ]);
  machine.limit({ storeSize: 300_000 });
  await tidy(machine);
  assert.deepEqual(await ids(machine, "--all"), [...made.slice(0, 3), made.at(-1)]);
});

test("commits alone cannot take the store past its limit", async (machine) => {
  machine.limit({ storeSize: "2 MiB" });
  await machine.sh("git init -q; git commit -q --allow-empty -m first");
  for (let round = 0; round < 3; round++) {
    await machine.sh("head -c 800000 /dev/urandom > c; git add c; git commit -q --amend -m c");
    await machine.save();
  }
  await tidy(machine);
  assert.ok(await size(machine) <= 2 * 2 ** 20);
});
