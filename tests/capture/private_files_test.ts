// What git ignores, and what lies outside the worktree, is kept here and goes nowhere else.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { lines, recover, startAgent } from "../support/agent.ts";
import { test, WINDOWS } from "../support/machine.ts";

async function start(machine) {
  await machine.repository(
    "printf '.env\\n*.db*\\n*.pem\\n*.log\\nnode_modules\\nbulk\\n' > .gitignore",
  );
  machine.write(".env", "MARKER_IGNORED=1\n");
  machine.write("../notes.md", "MARKER_OUTSIDE\n");
  return await startAgent(machine, { quick: true });
}

/** The markers in the store. New packs are not compressed. */
async function stored(machine) {
  return await machine.sh("grep -raoh 'MARKER_[A-Z]*' ~/.specweave/store | sort -u | xargs");
}

test("ignored and outside content reaches no diff, document or remote", async (machine) => {
  const agent = await start(machine);
  await agent.turn("Change them", async () => {
    await agent.write("a.txt", "open\n");
    await agent.shell("echo 2 > .env; echo 2 > ../notes.md");
  });
  assert.equal(await stored(machine), "MARKER_IGNORED MARKER_OUTSIDE");
  const [{ id }] = await machine.json("list");
  await machine.sh("echo MARKER_AGAIN > .env");
  const shown = await machine.sh(
    `specweave handoff --with-conversation 2>&1; specweave show; specweave show ${id}^; specweave list --steps
    specweave diff ${id}^; specweave diff --turn ${id}; specweave recover --dry-run
    cat ~/.specweave/checkpoints/*/current.json ~/.specweave/checkpoints/*/*/*
    git -C ../remote.git cat-file --batch-all-objects --batch`,
  );
  assert.doesNotMatch(shown, /MARKER/);
  assert.match(await machine.ok(`diff --step ${id} -- .env`), /-MARKER_IGNORED/);
});

test("what is only read, generated or a log is never stored", async (machine) => {
  const agent = await start(machine);
  machine.write("~/.ssh/id_ed25519", "MARKER_KEY\n");
  machine.write("node_modules/x/index.js", "MARKER_DEPENDENCY\n");
  machine.write("debug.log", "MARKER_LOG\n");
  await agent.turn("Read", async () => {
    await agent.shell(
      "wc -c ~/.ssh/id_ed25519 > size; cp ~/.ssh/id_ed25519 /dev/null; cksum < ../notes.md > sum",
    );
    await agent.shell("rm -rf node_modules");
  });
  assert.equal(await stored(machine), "MARKER_IGNORED");
});

const SWITCHES = [
  [{ ignored: false }, "MARKER_OUTSIDE"],
  [{ outside: false }, "MARKER_IGNORED"],
  [{ never: [".env", "*.md"] }, ""],
  ['{ "never": [".env"], // private\n "history": "9d", }', "MARKER_OUTSIDE"],
  [{ never: [".env"], fileSize: "large" }, "MARKER_OUTSIDE"],
  [{ nevre: [".env"] }, ""],
  ["{ not json", ""],
];
for (const [limits, kept] of SWITCHES) {
  test(`limits.json with ${JSON.stringify(limits)} keeps ${kept || "neither"}`, async (machine) => {
    const agent = await start(machine);
    machine.limit(limits);
    await agent.turn("Remove", () => agent.shell("rm .env ../notes.md"));
    assert.equal(await stored(machine), kept);
  });
}

test(
  "a database in use comes back with its log, and opens",
  { needs: !WINDOWS },
  async (machine) => {
    const agent = await start(machine);
    {
      using database = new DatabaseSync(machine.path("dev.db"));
      database.exec("pragma journal_mode = wal; create table t (n); insert into t values (1)");
      await agent.turn("Look", () => {});
      database.exec("insert into t values (2)");
      await agent.turn("Reset", () => agent.shell("rm dev.db*"));
    }
    await recover(machine);
    using database = new DatabaseSync(machine.path("dev.db"));
    assert.equal(database.prepare("select sum(n) as sum from t").get().sum, 3);
  },
);

test("a target in a bulky ignored folder comes back, and one too large is owned up to", async (machine) => {
  const agent = await start(machine);
  machine.limit({ fileSize: "10k" });
  for (let n = 0; n < 600; n++) machine.write(`bulk/${n}.csv`, `row ${n}\n`);
  machine.write("../large.csv", lines("large", 2000));
  await agent.turn("Tidy", () => agent.shell("rm bulk/7.csv"));
  await recover(machine);
  assert.equal(machine.read("bulk/7.csv"), "row 7\n");
  await agent.turn("Tidy more", () => agent.shell("rm ../large.csv"));
  const { stdout } = await machine.refuses(
    "recover --yes",
    /`rm \.\.\/large\.csv` may have destroyed .*large\.csv, which was not saved/,
  );
  assert.match(stdout, /Found nothing that can be brought back/);
});

test("restore brings back a missing ignored file, and rewinds one only when it is named", async (machine) => {
  await start(machine);
  machine.write("key.pem", "old\n");
  const { id } = await machine.save();
  await machine.sh("rm .env; echo new > key.pem; echo later > later.pem");
  await machine.restore(id);
  assert.equal(await machine.sh("cat .env key.pem later.pem"), "MARKER_IGNORED=1\nnew\nlater");
  const { undoId } = await machine.restore(id, "-- key.pem");
  assert.equal(machine.read("key.pem"), "old\n");
  await machine.restore(undoId);
  assert.equal(machine.read("key.pem"), "new\n");
});
