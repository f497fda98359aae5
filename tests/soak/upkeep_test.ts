import assert from "node:assert/strict";
import { ids, saveText, stateFiles, tidy } from "../store/inspect.ts";
import { makeHistory } from "../store/made_history.ts";
import { lines, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";
import { scaled } from "./campaign.ts";

for (const format of ["sha1", "sha256"]) {
  test(`a sweep keeps ${format} commits, stashes, branches and conflicts that a dropped checkpoint stored`, async (machine) => {
    await machine.sh(`git init -q --object-format=${format}; echo 0 > c; git add c; git commit -qm 0
      git switch -qc side; echo side > c; git commit -qam side; git switch -q main
      git switch -qc spare; echo spare > s; git add s; git commit -qm spare; git switch -q main
      echo main > c; git commit -qam main; echo stashed > c; echo new > u; git stash -qu
      git init -q sub; git -C sub commit -q --allow-empty -m nested; git merge -q side || true`);
    const first = await saveText(machine, 1);
    const second = await saveText(machine, 2);
    const saved = await machine.checkout();
    await machine.sh("git merge --abort; git stash clear; git branch -qD side spare; rm -rf sub");
    await saveText(machine, 3);
    await machine.sh("rm -rf .git");
    await machine.ok(`checkpoint prune ${first.id}`);
    await machine.restore(second.id, "--to ../copy");
    assert.deepEqual(await machine.checkout("../copy"), saved);
    assert.equal(
      await machine.sh("git fsck --no-dangling; git show spare:s stash:c stash^3:u MERGE_HEAD:c", {
        cwd: "../copy",
      }),
      "spare\nstashed\nnew\nside",
    );
  });
}

test("a worktree keeps the commits that a pruned one had stored for it", async (machine) => {
  await machine.repository();
  await machine.sh("echo c > c; git add c; git commit -qm c; git worktree add -q ../linked");
  await machine.save();
  const { id } = await saveText(machine, 1, { cwd: "../linked" });
  const saved = await machine.checkout("../linked");
  await machine.ok("checkpoint prune --worktree . --yes");
  await machine.reclone();
  await machine.restore(id, "--to ../copy");
  assert.deepEqual(await machine.checkout("../copy"), saved);
});

test("a loss whose checkpoint was pruned does not stand in the way of another", async (machine) => {
  await machine.repository();
  const agent = await startAgent(machine, { quick: true });
  const lose = (name) =>
    agent.turn(`Lose ${name}`, async () => {
      await agent.write(name, lines(name, 20));
      await agent.shell(`rm ${name}`);
    });
  await lose("first");
  await lose("second");
  await machine.ok(`checkpoint prune ${(await ids(machine)).at(-2)}`);
  await machine.ok("recover --yes");
  assert.deepEqual([machine.read("first"), machine.exists("second")], [lines("first", 20), false]);
});

test("every checkpoint restores after many compactions, and the packs stay few", async (machine) => {
  await machine.sh("git init -q");
  const texts = new Map();
  for (let round = 0; round < 14 + scaled(50); round++) {
    const batch = [1, 2].map((at) => `${lines("same", 200)}${round % 5} ${at}\n`);
    const made = await makeHistory(
      machine,
      batch.map((text) => ({ files: { text, round: `${round}` } })),
    );
    made.forEach((id, at) => texts.set(id, batch[at]));
    await machine.ok("checkpoint prune");
  }
  assert.ok(stateFiles(machine, /\.pack$/).length <= 12);
  for (const [id, text] of texts) assert.equal(await machine.ok(`show ${id}:text`), text);
});

test("saves and prunes at the same time keep the limit and every checkpoint whole", async (machine) => {
  machine.limit({ storeSize: "1 MiB" });
  await Promise.all(
    [1, 2, 3].map((n) =>
      machine.sh(`git init -q w${n}; cd w${n}; for turn in $(seq ${4 + scaled(30)}); do
      head -c 30000 /dev/urandom > c; git add c; git commit -q $([ $turn = 1 ] || echo --amend) -m c
      head -c 30000 /dev/urandom > db; specweave save; [ ${n} != 1 ] || specweave checkpoint prune; done`)
    ),
  );
  await machine.idle();
  await tidy(machine);
  assert.ok((await machine.json("status")).size <= 2 ** 20);
  for (const id of await ids(machine, "--all")) await machine.restore(id, `--to ../${id}`);
});
