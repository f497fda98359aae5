import assert from "node:assert/strict";
import { dirname } from "node:path";
import { walkFiles } from "../../lib/system/files.ts";
import { test } from "../support/machine.ts";

const ids = async (machine, flags = "") =>
  (await machine.json(`checkpoint list ${flags}`)).map(({ id }) => id);
const stored = (machine, folder) => [...walkFiles(machine.state("store", folder))];
const bytesUsed = (machine) =>
  ["store", "checkpoints"].flatMap((name) => [...walkFiles(machine.state(name))]).reduce(
    (total, [, { size }]) => total + size,
    0,
  );

async function saveText(machine, text, options) {
  machine.write(`${options?.cwd ?? "."}/a.txt`, `${text}\n`);
  return await machine.save(options);
}

function backdate(machine, receipt, days) {
  const savedAt = new Date(Date.now() - days * 86_400_000);
  machine.write(`${dirname(receipt.docPath)}/receipt.json`, { ...receipt, savedAt });
}

test("the list is newest first, fits 80 columns and prints no control character", async (machine) => {
  await machine.repository();
  machine.enable();
  const first = await machine.turn({ hook_event_name: "SessionStart" });
  machine.write("a.txt", "x\ny\n");
  const second = await machine.json([
    "checkpoint",
    "save",
    "-m",
    `\x1b[31mFix\x07 the\nparser ${"and more ".repeat(20)}`,
  ]);
  assert.equal(
    (await machine.ok("checkpoint list")).replace(/ \d+s +/g, " 0s   "),
    `  ID          AGE  TOOL    TRIGGER  CHANGE        REQUEST
* ${second.id}  0s   -       manual   1 file +2 -1  Fix the parser and more and m…
  ${first.id}  0s   claude  start    no changes
`,
  );
});

test("--all includes a worktree that is gone", async (machine) => {
  await machine.repository();
  const { id } = await saveText(machine, "x");
  await machine.sh("rm -rf project", { cwd: ".." });
  assert.match(
    await machine.ok("checkpoint list --all", { cwd: ".." }),
    new RegExp(`project \\(deleted\\)\\n.*\\n\\* ${id}`),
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
    machine.write("junk", "");
    await machine.restore("latest");
    assert.partialDeepStrictEqual(await machine.json("checkpoint show latest"), {
      id: good.id,
      changed: false,
    });
  });
}

test("an unknown or ambiguous id is refused", async (machine) => {
  await machine.refuses("checkpoint show", /it has none/);
  await machine.refuses("checkpoint show zz", /no id starts with that/);
  await machine.save();
  await machine.refuses("checkpoint restore --yes", /none holds uncommitted or unpushed work/);
  const [a, b] = [await saveText(machine, 1), await saveText(machine, 2)];
  machine.write(`${dirname(b.docPath)}/receipt.json`, { ...b, id: `${a.id.slice(0, 9)}x` });
  await machine.refuses(`checkpoint show ${a.id.slice(0, 4)}`, /Cannot tell which/);
});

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

test("only the current and previous diffs are kept; show makes an older one again", async (machine) => {
  await machine.repository();
  const receipts = [await saveText(machine, 1)];
  const diff = machine.read(receipts[0].diffPath);
  receipts.push(await saveText(machine, 2), await saveText(machine, 3));
  assert.deepEqual(receipts.map(({ diffPath }) => machine.exists(diffPath)), [false, true, true]);
  await machine.ok(`checkpoint show ${receipts[0].id}`);
  assert.equal(machine.read(receipts[0].diffPath), diff);
});

test("unchanged content is stored once, across saves, commits and worktrees", async (machine) => {
  await machine.sh(
    "git init -q; head -c 300000 /dev/urandom > committed; git add .; git commit -qm 0; head -c 300000 /dev/urandom > loose",
  );
  for (const round of [1, 2, 3]) {
    await saveText(machine, round);
    await machine.sh(
      `git add a.txt; git commit -qm ${round}; git worktree add -q ../w${round}; cp loose ../w${round}`,
    );
    await machine.save({ cwd: `../w${round}` });
  }
  await machine.sh("git commit -q --amend -m amended");
  await machine.save();
  assert.deepEqual(
    ["blobs", "commits"].map((folder) =>
      stored(machine, folder).filter(([, { size }]) => size > 200_000).length
    ),
    [1, 1],
  );
});

test("age thins the history but never takes a worktree's latest", async (machine) => {
  await machine.repository();
  const [old, latest] = [await saveText(machine, 1), await saveText(machine, 2)];
  await machine.sh("git checkout -q .");
  const clean = await machine.save();
  for (const receipt of [old, latest, clean]) backdate(machine, receipt, 31);
  assert.deepEqual((await machine.json("checkpoint prune")).removed, [old.id, clean.id]);
  assert.equal(machine.receipt("manual").id, latest.id);
  assert.equal(stored(machine, "blobs").length, 1);
  await machine.restore("latest");
  assert.equal(machine.read("a.txt"), "2\n");
});

test("a file rewritten every turn stays within the budget, and another worktree's latest goes last", async (machine) => {
  machine.limit({ storeSize: "1 MiB" });
  await machine.sh("git init -q; git init -q ../other");
  const other = await saveText(machine, "other", { cwd: "../other" });
  for (let turn = 0; turn < 12; turn++) {
    await machine.sh("head -c 120000 /dev/urandom > db");
    await machine.save();
    assert.ok(bytesUsed(machine) <= 2 ** 20);
  }
  const left = await ids(machine, "--all");
  assert.ok(left.length > 2 && left.length < 12);
  assert.equal(left.at(-1), other.id);
});

test("saves and prunes at the same time keep the budget and every receipt whole", async (machine) => {
  machine.limit({ storeSize: "1 MiB" });
  await Promise.all(
    [1, 2, 3, 4].map((n) =>
      machine.sh(`git init -q w${n}; cd w${n}; for turn in 1 2 3 4; do
      head -c 30000 /dev/urandom > c; git add c; git commit -qm c; head -c 30000 /dev/urandom > db
      specweave checkpoint save; [ ${n} != 1 ] || specweave checkpoint prune; done`)
    ),
  );
  assert.ok(bytesUsed(machine) <= 2 ** 20);
  const { size } = await machine.json("auto-handoff status");
  assert.ok(size >= (await machine.json("checkpoint prune")).size);
  for (const id of await ids(machine, "--all")) await machine.restore(id, `--to ../${id}`);
});

test("prune drops one checkpoint or a worktree's, content included", async (machine) => {
  await machine.repository();
  const kept = await saveText(machine, "kept");
  await machine.sh("echo oops > oops; git add oops; git commit -qm oops");
  const dropped = await saveText(machine, "dropped");
  await machine.ok(`checkpoint prune ${dropped.id}`);
  assert.deepEqual([
    await ids(machine),
    stored(machine, "blobs").length,
    stored(machine, "commits"),
  ], [[kept.id], 1, []]);
  await machine.refuses("checkpoint prune --worktree .", /Add --yes/);
  await machine.ok("checkpoint prune --worktree . --yes");
  assert.deepEqual([[...walkFiles(machine.state("checkpoints"))], stored(machine, "blobs")], [
    [],
    [],
  ]);
});

test("a clock that has jumped back does not reorder the history", async (machine) => {
  await machine.repository();
  const first = await saveText(machine, 1);
  const order = first.order + 86_400_000;
  backdate(machine, { ...first, order }, -1);
  machine.write("~/.specweave/store/order", String(order));
  machine.enable();
  machine.write("a.txt", "2");
  const second = await machine.turn();
  assert.deepEqual(await ids(machine), [second.id, first.id]);
});

test("a store of a later version is refused and left alone", async (machine) => {
  await saveText(machine, 1);
  machine.write("~/.specweave/store/version", "2\n");
  for (const command of ["save", "prune", "restore --yes"]) {
    await machine.refuses(`checkpoint ${command}`, /format is version 2/);
  }
  assert.equal(stored(machine, "blobs").length, 1);
});

test("looking at a restore never prunes", async (machine) => {
  await machine.repository();
  const receipts = [
    await saveText(machine, 1),
    await saveText(machine, 2),
    await saveText(machine, 3),
  ];
  machine.limit({ storeSize: "1k" });
  await machine.ok(`checkpoint restore ${receipts[0].id} --dry-run`);
  assert.equal((await ids(machine)).length, 3);
});

test("prune --worktree never takes the repository around the folder for it", async (machine) => {
  await machine.repository();
  await saveText(machine, 1);
  await machine.sh("mkdir -p wt/emptied");
  for (const folder of ["wt/old", "wt/emptied"]) {
    await machine.refuses(`checkpoint prune --worktree ${folder} --yes`, /it has none/);
  }
  assert.equal((await ids(machine)).length, 1);
});
