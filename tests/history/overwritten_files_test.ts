// Work that goes although its file stays, and where it may come back.
import assert from "node:assert/strict";
import { lines, recover, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";

async function start(machine, script = "") {
  await machine.repository(script);
  return await startAgent(machine, { quick: true });
}

const readAll = (machine, files) =>
  Object.fromEntries(Object.keys(files).map((path) => [path, machine.read(path)]));

test("hand-written lines come back from under a stale copy, however few they are", async (machine) => {
  const committed = lines("old", 200);
  machine.write("big.txt", committed);
  const agent = await start(machine);
  const byHand = {
    "big.txt": committed + lines("mine", 40),
    "a.txt": `a\n${lines("few", 2)}`,
    "note.txt": "call Dana about the contract\n",
  };
  for (const [path, text] of Object.entries(byHand)) machine.write(path, text);
  await agent.turn("Work", async () => {
    await agent.write("big.txt", committed + lines("other", 25));
    await agent.write("a.txt", "a\nx\n");
    await agent.write("note.txt", "hello\n");
  });
  await recover(machine);
  assert.deepEqual(readAll(machine, byHand), byHand);
});

test("a script that touches a file does not make it output, nor does a folder named build", async (machine) => {
  const agent = await start(machine, "echo .env > .gitignore; mkdir build; echo k > build/k.sh");
  machine.write(".env", lines("key", 10));
  machine.write("u.txt", lines("mine", 10));
  const touched = { ".env": "", "u.txt": "", "build/k.sh": "" };
  await agent.turn("Work", async () => {
    await agent.shell("seq 3 >> .env; seq 3 >> u.txt; seq 30 >> build/k.sh");
    Object.assign(touched, readAll(machine, touched));
    await agent.shell("seq 500 560 > u.txt; seq 1 > .env; git checkout -q .");
  });
  await recover(machine);
  assert.deepEqual(readAll(machine, touched), touched);
});

test("real values come back from under a template that has the same keys", async (machine) => {
  const template = "# Copy this file\nDB_HOST=localhost\nDB_PORT=5432\nDB_PASS=postgres\n";
  machine.write(".env.example", template);
  const agent = await start(machine, "printf '.env\\nlocal.yml\\n' > .gitignore");
  const real = {
    ".env": template.replace("postgres", "hunter2"),
    "local.yml": "host: here\nport: 1\ntoken: abc123\n",
  };
  for (const [path, text] of Object.entries(real)) machine.write(path, text);
  await agent.turn("Set up", async () => {
    await agent.shell("cp .env.example .env");
    await agent.write("local.yml", "host: here\nport: 1\ntoken: your-token\n");
  });
  await recover(machine);
  assert.deepEqual(readAll(machine, real), real);
});

test("lines that only the index had are staged again, or put beside a file that was staged since", async (machine) => {
  const agent = await start(machine);
  await agent.turn("Work", async () => {
    machine.write("a.txt", lines("one", 5));
    machine.write("b.txt", lines("two", 5));
    await machine.sh("git add .; echo y > a.txt; echo z > b.txt");
    await agent.shell("git reset -q");
    await agent.shell("git add b.txt");
  });
  const before = await machine.checkout();
  const { reversal } = await recover(machine);
  assert.equal(
    await machine.sh("git show :a.txt :b.txt; cat b.recovered.txt a.txt b.txt"),
    `${lines("one", 5)}z\n${lines("two", 5)}y\nz`,
  );
  await machine.refuses("recover --yes", /specweave undo/);
  await machine.sh(reversal);
  assert.deepEqual(await machine.checkout(), before);
});

test("an ignored file never comes back where git sees it", async (machine) => {
  const agent = await start(machine, "printf '.env\\n*.key\\nold.txt\\n' > .gitignore");
  for (const path of [".env", "a.key", "old.txt"]) {
    machine.write(path, `SECRET=in ${path}\n`);
  }
  await agent.turn("Tidy", () => agent.shell("rm .env a.key old.txt"));
  await machine.sh(
    "echo new | tee .env a.key; printf '.env\\n*.key\\n' > .gitignore",
  );
  const before = await machine.files();
  const { reversal } = await recover(machine);
  assert.equal(
    await machine.sh(
      "cat .recovered/.env.recovered a.recovered.key .recovered/old.txt",
    ),
    "SECRET=in .env\nSECRET=in a.key\nSECRET=in old.txt",
  );
  assert.equal(
    await machine.sh("git status --porcelain"),
    " M .gitignore",
  );
  await machine.sh(reversal);
  assert.deepEqual(await machine.files(), before);
});
