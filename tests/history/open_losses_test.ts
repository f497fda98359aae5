import assert from "node:assert/strict";
import { lines, startAgent } from "../support/agent.ts";
import { test, THOROUGH, WINDOWS } from "../support/machine.ts";

test("open losses of a file do not slow its later edits, and the oldest can still be recovered", {
  needs: THOROUGH && !WINDOWS,
}, async (machine) => {
  await machine.repository();
  const agent = await startAgent(machine, { quick: true });
  const lose = (word) =>
    agent.turn(`Try ${word}`, async () => {
      await agent.write("a.txt", lines(word, 30));
      await agent.shell("git checkout -q .");
    });
  const gitsForAnEdit = async () => {
    const undo = await machine.fakeGit(`[ "$1" != cat-file ] || echo >> "${machine.root}/calls"`);
    await agent.turn("Add a line", () => agent.write("a.txt", "a\nmore\n"));
    undo();
    const calls = machine.read("../calls").length;
    await machine.sh("rm ../calls");
    await agent.turn("Take it out", () => agent.write("a.txt", "a\n"));
    return calls;
  };
  await lose("oldest");
  const [{ id }] = await machine.json("list --lost");
  const atFirst = await gitsForAnEdit();
  for (let n = 0; n < 24; n++) await lose(`attempt${n}x`);
  assert.ok(await gitsForAnEdit() <= atFirst);
  await machine.ok(`recover ${id} --yes`);
  assert.equal(machine.read("a.txt"), lines("oldest", 30));
});

test("a loss of over 10,000 files is open until they are copied back", {
  needs: THOROUGH && !WINDOWS,
}, async (machine) => {
  await machine.repository();
  const agent = await startAgent(machine);
  for (let n = 0; n <= 10_000; n++) machine.write(`data/${n}.txt`, `item ${n}\n`);
  await machine.sh("cp -r data ../copy");
  await agent.turn("Tidy up", () => agent.shell("git clean -fdq"));
  assert.match((await machine.run("recover --dry-run")).stdout, /^Lost 10,?001 lines/);
  await agent.turn("Put it back", () => agent.shell("cp -r ../copy data"));
  const { code, stdout } = await machine.run("recover --dry-run");
  assert.equal(code, 1);
  assert.equal(stdout, "Found no lost work to bring back.\n");
});
