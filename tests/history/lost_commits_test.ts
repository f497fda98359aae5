// Commits that vanish in ways that resemble a squash, an amend or a tidy-up.
import assert from "node:assert/strict";
import { lines, recover, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";

const COMMIT_F = "git switch -qc f; echo work > f; git add f; git commit -qm f";
const FORGET = "git reflog expire --expire=now --all; git gc -q --prune=now";

async function start(machine, script) {
  machine.write("big.txt", lines("big", 30));
  await machine.repository();
  await machine.sh(script);
  return await startAgent(machine, { quick: true });
}

test("history and branches come back after .git was made anew from the same files", async (machine) => {
  const agent = await start(machine, `${COMMIT_F}; git switch -q main; git remote remove origin`);
  await agent.turn(
    "Start over",
    () => agent.shell("rm -rf .git && git init -q && git add . && git commit -qm fresh"),
  );
  await recover(machine);
  assert.equal(
    await machine.sh("git show f:f; git log --format=%s main-recovered; git log --format=%s"),
    "work\nfirst\nfresh",
  );
});

test("a pushed branch comes back after a reset and a forced push", async (machine) => {
  const agent = await start(machine, `${COMMIT_F}; git push -qu origin f`);
  await agent.turn("Redo", () => agent.shell(`git reset -q --hard main; git push -qf; ${FORGET}`));
  await recover(machine);
  assert.equal(await machine.sh("git log --format=%s; cat f"), "f\nfirst\nwork");
});

test("a pushed branch comes back that was left, and later deleted here and on the remote", async (machine) => {
  const agent = await start(machine, `${COMMIT_F}; git push -qu origin f`);
  await agent.turn("Leave", () => agent.shell("git switch -q main; git branch -qD f"));
  await machine.refuses("recover --yes", /specweave undo/);
  await agent.turn("Tidy", () => agent.shell(`git push -q origin :f; ${FORGET}`));
  assert.match(await machine.ok("list --lost"), /lost 1 commit .*git push -q origin :f/);
  await recover(machine);
  assert.equal(await machine.sh("git show f:f; git branch --show-current"), "work\nmain");
  await machine.refuses("recover --yes", /specweave undo/);
});

test("an unrelated commit of the same second is no rewrite", async (machine) => {
  const date = "--date=@1700000000";
  const agent = await start(machine, `${COMMIT_F} ${date}; git switch -q main`);
  await agent.turn(
    "Work",
    () => agent.shell(`git switch -qC f; echo z > z; git add z; git commit -qm z ${date}`),
  );
  await recover(machine);
  assert.equal(await machine.sh("git show f-recovered:f"), "work");
});
