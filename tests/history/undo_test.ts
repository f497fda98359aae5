import assert from "node:assert/strict";
import { lines, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";

async function start(machine) {
  machine.write("long.txt", lines("line", 30));
  await machine.repository();
  return await startAgent(machine, { quick: true });
}

const replace = (machine, old, text) =>
  machine.write("long.txt", machine.read("long.txt").replace(old, text));

test("undo takes back one turn after another, keeps hand edits, and can be reversed", async (machine) => {
  const agent = await start(machine);
  await agent.turn("First", () => agent.edit("long.txt", "line_1 ", "first "));
  await agent.turn("Second", async () => {
    await agent.edit("long.txt", "line_10 ", "second ");
    await agent.write("new.txt", "new\n");
    await agent.shell("git rm -q b.txt");
  });
  await agent.turn("Only look", () => agent.shell("true; make --version || true"));
  replace(machine, "line_20 ", "by_hand ");
  const before = await machine.checkout();
  const output = await machine.ok("undo --yes");
  assert.equal(
    output.replace(/\d\d:\d\d/, "14:31").replace(/\w+ --yes/, "ID --yes"),
    `The claude turn of 14:31, "Second":
  write  b.txt +1 -0
  write  long.txt +1 -1
  delete new.txt +0 -1
  index  set the staged state of 1 path
Undone. To reverse that: specweave restore ID --yes
`,
  );
  const words = () => machine.read("long.txt").match(/first|second|by_hand/g);
  assert.deepEqual(words(), ["first", "by_hand"]);
  assert.equal(await machine.sh("git status --porcelain"), " M long.txt");
  await machine.sh(/reverse that: (.*)/.exec(output)[1]);
  assert.deepEqual(await machine.checkout(), before);
  await machine.ok("undo --yes");
  await machine.ok("undo --yes");
  assert.deepEqual(words(), ["by_hand"]);
  await machine.refuses("undo --yes", /no turn here has changed anything that is not undone/);
  // What was undone on purpose is no loss.
  await machine.refuses("recover --yes", /specweave undo/);
});

test("a later edit that clashes stops an undo, until it is forced or left out", async (machine) => {
  const agent = await start(machine);
  await agent.turn("Edit", async () => {
    await agent.edit("long.txt", "line_1 ", "agent ");
    await agent.write("a.txt", "agent\n");
    await agent.write("b.txt", "agent\n");
  });
  replace(machine, "agent ", "by_hand ");
  const before = await machine.checkout();
  await machine.refuses(
    "undo --yes",
    /later edits clash with it in long\.txt\. Nothing was changed/,
  );
  assert.deepEqual(await machine.checkout(), before);
  await machine.ok("undo --yes -- a.txt");
  assert.equal(await machine.sh("git diff --name-only"), "b.txt\nlong.txt");
  const { undoId } = await machine.json("undo --yes --force");
  assert.equal(await machine.sh("git status --porcelain"), "");
  assert.match(await machine.ok(`show ${undoId}:long.txt`), /by_hand/);
});

test("undo with an id takes back one step in the middle of a turn", async (machine) => {
  const agent = await start(machine);
  await agent.turn("Edit", async () => {
    for (const at of [1, 10, 20]) await agent.edit("long.txt", `line_${at} `, `edit_${at} `);
  });
  const [, middle] = await machine.json("list");
  await machine.ok(`undo ${middle.id} --yes`);
  assert.deepEqual(machine.read("long.txt").match(/edit_\d+/g), ["edit_1", "edit_20"]);
});

const COMMITS = {
  "an unpushed commit is taken off the branch": ["", "first", ""],
  "a pushed commit stays": ["git push -q", "agent", /its commits have been pushed/],
  "a commit that others follow stays": [
    "git commit -q --allow-empty -m later",
    "later",
    /other commits have followed/,
  ],
};
for (const [name, [later, subject, warning]] of Object.entries(COMMITS)) {
  test(`in an undo, ${name}`, async (machine) => {
    const agent = await start(machine);
    machine.write("b.txt", "by hand\n");
    await agent.turn("Commit", () => agent.shell("echo agent > a.txt; git commit -qam agent"));
    await machine.sh(`${later}\ntrue`);
    const before = await machine.checkout();
    const { warnings, undo } = await machine.json("undo --yes");
    assert.match(warnings.join(), warning || /^$/);
    assert.equal(
      await machine.sh("git log -1 --format=%s; cat a.txt b.txt"),
      `${subject}\na\nby hand`,
    );
    await machine.sh(undo);
    assert.deepEqual(await machine.checkout(), before);
  });
}

test("undo keeps what another session wrote during the turn, and warns of it", async (machine) => {
  const agent = await start(machine);
  const other = await startAgent(machine, { session: "s-2" });
  agent.quick = false;
  await agent.turn("Mine", async () => {
    await agent.write("a.txt", "mine\n");
    await machine.settle();
    await other.turn("Theirs", () => other.write("b.txt", "theirs\n"));
    await agent.write("c.txt", "mine\n");
  });
  const { warnings } = await machine.json("undo --yes");
  assert.match(warnings.join(), /another claude session wrote here/);
  assert.equal(await machine.sh("git status --porcelain"), " M b.txt");
});

test("undo brings back an ignored file that the turn aimed at, and deletes none", async (machine) => {
  machine.write(".gitignore", ".env*\nstate.json\n");
  const agent = await start(machine);
  await machine.sh(
    "echo KEY=1 > .env; echo 1 > state.json; echo 'echo 2 > state.json' > ../app.sh",
  );
  await agent.turn(
    "Configure",
    () => agent.shell("echo KEY=2 > .env; echo 3 > .env.new; sh ../app.sh"),
  );
  await machine.ok("undo --yes");
  assert.equal(await machine.sh("cat .env .env.new state.json"), "KEY=1\n3\n2");
});
