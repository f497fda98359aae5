import assert from "node:assert/strict";
import { join } from "node:path";
import { FIXTURES, test } from "../support/machine.ts";
import { secondMachine } from "./second_machine.ts";

test("the git commands of SpecWeave's pickup take a partly staged handoff, notes included", async (a) => {
  a.copyFixture("specweave/spec-tasks/project");
  await a.repository();
  await using b = await secondMachine(a);
  await a.sh(
    `echo c > c; git add c; git commit -qm c; echo 1 >> a.txt; git add a.txt; echo 2 >> a.txt
    specweave handoff --summary Halfway --decision 'No cache' --gotcha Slow`,
  );
  const output = await b.sh(`git fetch -q origin specweave-handoff; git fsck --strict --no-dangling
    git merge -q --ff-only FETCH_HEAD^; git cherry-pick --no-commit FETCH_HEAD; git reset -q
    git log -1 --format=%B FETCH_HEAD | grep -m1 ^Handoff-Reason; git status -s; cat a.txt`);
  const ledger = ".specweave/increments/0002-csv-export/ledger.jsonl";
  assert.equal(
    output,
    `Handoff-Reason: summary: Halfway · decision: No cache · gotcha: Slow\n M ${ledger}\n M a.txt\na\n1\n2`,
  );
  assert.match(b.read(ledger), /"e":"note".*"summary: Halfway"}\n.*"decision: No cache"/);
});

test("a handoff with its staged content in a second parent is picked up", async (machine) => {
  const bundle = join(FIXTURES, "handoffs", "two-parents.bundle");
  await machine.sh(
    `git clone -q --bare "${bundle}" ../remote.git; git clone -qb main ../remote.git .`,
  );
  assert.equal(
    (await machine.sh("git log -1 --format=%p origin/wip/feature")).split(" ").length,
    2,
  );
  assert.match(await machine.ok("pickup"), /> Halfway/);
  assert.equal(
    await machine.sh("git status -sb; git show :a.txt; cat a.txt"),
    "## feature\nMM a.txt\n?? new\na\n1\na\n1\n2",
  );
});
