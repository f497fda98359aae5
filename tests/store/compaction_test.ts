import assert from "node:assert/strict";
import { lines } from "../support/agent.ts";
import { test } from "../support/machine.ts";
import { bytesIn, stateFiles, tidy } from "./inspect.ts";
import { makeHistory } from "./made_history.ts";

test("a one-line edit among 300 dirty files costs at most 4 KB, once a worker has compacted it", async (machine) => {
  await machine.sh("git init -q");
  const content = (file) => lines(`word${file}`, 100);
  for (let file = 0; file < 300; file++) machine.write(`src/${file}.c`, content(file));
  await machine.save();
  await machine.ok("checkpoint prune");
  const saved = /pools|steps/;
  const before = bytesIn(machine, saved);
  const edited = (file) => `${content(file)}one more line\n`;
  const made = await makeHistory(
    machine,
    Array.from({ length: 32 }, (_, file) => ({ files: { [`src/${file}.c`]: edited(file) } })),
  );
  await tidy(machine);
  assert.deepEqual(stateFiles(machine, /new-/), []);
  const each = (bytesIn(machine, saved) - before) / made.length;
  assert.ok(each <= 4000, `${each} bytes a checkpoint`);
  await machine.restore(made[15], "--to ../copy");
  for (let file = 0; file < 300; file++) {
    assert.equal(machine.read(`../copy/src/${file}.c`), file <= 15 ? edited(file) : content(file));
  }
});

test("unchanged content is stored once, across saves, commits and worktrees", async (machine) => {
  await machine.sh(
    `git init -q; head -c 300000 /dev/urandom > committed; git add .; git commit -qm 0
    head -c 300000 /dev/urandom > loose`,
  );
  await machine.save();
  await machine.sh(`echo 1 > a.txt; git add a.txt; git commit -qm 1
    git worktree add -q ../linked; cp loose ../linked`);
  await machine.save({ cwd: "../linked" });
  await machine.sh("git commit -q --amend -m amended");
  await machine.save();
  await machine.ok("checkpoint prune");
  assert.ok(bytesIn(machine, /\.pack$/) < 650_000);
});
