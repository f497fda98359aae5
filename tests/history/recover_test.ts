import assert from "node:assert/strict";
import { lines, recover, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";

async function start(machine, script = "") {
  await machine.repository(script);
  return await startAgent(machine, { quick: true });
}

test("a lost file whose name or folder has been taken by the other kind goes beside it", async (machine) => {
  const agent = await start(machine);
  await agent.turn(
    "Write",
    () =>
      agent.shell("mkdir docs; echo one > docs/one.md; echo two > docs/two.md; echo build > run"),
  );
  await agent.turn(
    "Rework",
    () => agent.shell("rm -r docs run; echo new > docs; mkdir run; echo other > run/x"),
  );
  await recover(machine);
  assert.equal(
    await machine.sh("cat docs run/x docs.recovered/one.md docs.recovered/two.md run.recovered"),
    "new\nother\none\ntwo\nbuild",
  );
});

test("edits made since a loss are merged, and a clashing version is put beside the file", async (machine) => {
  machine.write("long.txt", lines("line", 30));
  const agent = await start(machine);
  await agent.turn("Write", async () => {
    await agent.edit("long.txt", "line_1 ", "lost_words here ");
    await agent.write("plan.md", lines("plan", 10));
  });
  await agent.turn("Reset", () => agent.shell("git checkout -q .; rm plan.md"));
  await agent.turn("Go on", async () => {
    await agent.edit("long.txt", "line_20 ", "later ");
    await agent.write("plan.md", "another plan\n");
  });
  const { output } = await recover(machine);
  assert.match(
    output,
    /plan\.md has changed since, so the lost version goes to plan\.recovered\.md/,
  );
  assert.deepEqual(machine.read("long.txt").match(/lost_words|later/g), ["lost_words", "later"]);
  assert.deepEqual([machine.read("plan.md"), machine.read("plan.recovered.md")], [
    "another plan\n",
    lines("plan", 10),
  ]);
  await machine.refuses("recover --yes", /specweave undo/);
});

test("the newest turn's losses come first, and the older ones are listed with their ids", async (machine) => {
  const agent = await start(machine);
  for (const name of ["older", "newer"]) {
    await agent.turn(`Write ${name}`, () => agent.write(name, lines(name, 5)));
    await agent.turn(`Remove ${name}`, () => agent.shell(`rm ${name}`));
  }
  await machine.refuses("recover", /Add --yes/);
  const { output } = await recover(machine);
  assert.deepEqual([machine.exists("newer"), machine.exists("older")], [true, false]);
  assert.deepEqual((await machine.ok("list --lost")).match(/lost 5 lines(, back)?/g), [
    "lost 5 lines, back",
    "lost 5 lines",
  ]);
  const [, id] = /Also lost.*\n {2}(\w+) {2}lost 5 lines .* rm older/.exec(output);
  await machine.ok(`recover ${id} --yes`);
  assert.equal(machine.read("older"), lines("older", 5));
  await machine.refuses(`recover ${id} --yes`, /what was lost there is back/);
});

test("in a fresh clone the branch, its commits and the staged state come back exactly", async (machine) => {
  const agent = await start(machine);
  await agent.turn("Work", () =>
    agent.shell(
      "git switch -qc feature; echo one > c; git add c; git commit -qm c; echo staged > a.txt; git add a.txt; echo disk >> a.txt",
    ));
  const before = await machine.checkout();
  await machine.reclone();
  await machine.ok("restore --yes");
  assert.deepEqual(await machine.checkout(), before);
});

for (const [name, last] of [["free", "true"], ["taken again", "echo third > src"]]) {
  test(`a lost folder and a lost file of one name both come back, with the name ${name}`, async (machine) => {
    const agent = await start(machine);
    await agent.turn("Churn", async () => {
      for (
        const line of [
          "mkdir src; echo inner > src/x",
          "rm -r src",
          "echo outer > src",
          "rm src",
          last,
        ]
      ) {
        await agent.shell(line);
      }
    });
    await recover(machine);
    assert.match(await machine.sh("grep -rh . src* | sort | xargs"), /^inner outer( third)?$/);
  });
}
