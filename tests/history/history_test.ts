import assert from "node:assert/strict";
import { startAgent } from "../support/agent.ts";
import { HAS_BIRTH_TIMES } from "../support/disk.ts";
import { test } from "../support/machine.ts";

async function saveText(machine, text, options) {
  machine.write(`${options?.cwd ?? "."}/a.txt`, `${text}\n`);
  return await machine.save(options);
}

test("--all includes a worktree that is gone", async (machine) => {
  await machine.repository();
  const { id } = await saveText(machine, "x");
  await machine.sh("rm -rf project", { cwd: ".." });
  assert.match(
    await machine.ok("checkpoint list --all", { cwd: ".." }),
    new RegExp(`project \\(deleted\\)\\n${id}  lost `),
  );
  assert.equal(
    (await machine.json(`checkpoint show ${id.slice(0, 5)}`, { cwd: ".." })).changed,
    null,
  );
});

for (
  const [kind, setup] of [["pushed", ""], ["unpushed", "git commit -q --allow-empty -m local"]]
) {
  test(`reopening a tool after a loss does not hide the good checkpoint, on ${kind} commits`, async (machine) => {
    await machine.repository();
    await machine.sh(`${setup}\ntrue`);
    const good = await saveText(machine, "work");
    await machine.sh("git checkout -q .");
    machine.enable();
    await machine.turn({ hook_event_name: "SessionStart" });
    assert.partialDeepStrictEqual(await machine.json("checkpoint show"), {
      id: good.id,
      changed: true,
    });
    assert.equal((await machine.restore("latest")).checkpoint.id, good.id);
    assert.equal(machine.read("a.txt"), "work\n");
  });
}

test("diff compares with the checkout or another checkpoint, across commits", async (machine) => {
  await machine.repository();
  const first = await saveText(machine, "one");
  await machine.sh("git commit -qam one; git rm -q b.txt; git commit -qm rm; printf '\\0' > bin");
  const second = await saveText(machine, "two");
  assert.deepEqual(await machine.json(`checkpoint diff ${first.id} ${second.id}`), [
    { path: "a.txt", status: "modified", added: 1, removed: 1 },
    { path: "b.txt", status: "deleted", added: 0, removed: 1 },
    { path: "bin", status: "added" },
  ]);
  assert.equal(await machine.ok("checkpoint diff latest"), "");
  await machine.restore(first.id, "--to ../copy");
  await machine.sh(`specweave checkpoint diff ${first.id} | git -C ../copy apply`);
  assert.deepEqual(await machine.files("../copy"), await machine.files());
});

test("an unknown or ambiguous id is refused", async (machine) => {
  await machine.refuses("show", /it has none/);
  await machine.refuses("show zz", /no id starts with that/);
  const firstLetters = new Set();
  for (let n = 0;; n++) {
    const [letter] = (await saveText(machine, n)).id;
    if (firstLetters.has(letter)) {
      return await machine.refuses(`show ${letter}`, /Cannot tell which/);
    }
    firstLetters.add(letter);
  }
});

test("only the current and previous diffs are kept; show makes an older one again", async (machine) => {
  await machine.repository();
  const receipts = [await saveText(machine, 1)];
  const diff = machine.read(receipts[0].diffPath);
  receipts.push(await saveText(machine, 2), await saveText(machine, 3));
  assert.deepEqual(receipts.map(({ diffPath }) => machine.exists(diffPath)), [false, true, true]);
  assert.equal(machine.read((await machine.json(`show ${receipts[0].id}`)).diffPath), diff);
});

test("a renamed checkout keeps its history, and a copy of it starts its own", async (machine) => {
  await machine.repository();
  const { id } = await saveText(machine, "work");
  await machine.sh("cp -a project copy; mv project renamed; git -C renamed checkout -q .", {
    cwd: "..",
  });
  const cwd = "../renamed";
  assert.equal((await machine.json("list", { cwd })).at(-1).id, id);
  await machine.ok("recover --yes", { cwd });
  assert.equal(machine.read("../renamed/a.txt"), "work\n");
  // Without times of birth, a copy looks like any new clone of the checkout that is gone.
  if (!HAS_BIRTH_TIMES) return;
  assert.deepEqual(await machine.json("list", { cwd: "../copy" }), []);
});

test("the document still tells of a rate limit after the tool has been closed", async (machine) => {
  await machine.repository();
  const agent = await startAgent(machine, { quick: true });
  await agent.fire("UserPromptSubmit", { prompt: "Write it" });
  await agent.write("half.md", "half\n");
  await agent.fire("StopFailure", { error: "rate_limit" });
  await machine.settle();
  await agent.fire("SessionEnd");
  await machine.settle();
  assert.match(await machine.ok("show"), /The last request may be half done/);
});
