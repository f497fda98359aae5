// The other side of `recover`: none of this is a loss.
import assert from "node:assert/strict";
import { lines, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";

const DAYS = {
  "editing, renaming and formatting": [
    "cat ../one >> a.txt; cp ../two new.js",
    "sed -i.bak 's/two_3 /renamed /' new.js; rm new.js.bak",
    "mkdir src; mv new.js src/moved.js",
    "tr -d ' ' < src/moved.js | tr '\\n' ' ' | fold -sw 70 > ../formatted; cp ../formatted src/moved.js",
    "head -15 a.txt > top.txt; tail -n +16 a.txt > rest.txt; echo a > a.txt",
    "cp b.txt b.bak",
    "rm b.bak",
    "git rm -q b.txt",
    "{ head -c 1 /dev/zero; head -c 900 /dev/urandom; } > out.bin",
    "{ head -c 1 /dev/zero; head -c 900 /dev/urandom; } > out.bin",
    "mkdir -p node_modules/x dist; echo x | tee node_modules/x/i.js > dist/o.js",
    "rm -rf node_modules dist",
  ],
  "stashing, committing and amending": [
    "cat ../one >> a.txt; cp ../two new.js",
    "git stash -qu",
    "git stash pop -q",
    "git add -A",
    "git reset -q",
    "git add -A; git commit -qm work",
    "cat ../three >> b.txt; git commit -qa --amend -m better",
    "git reset -q --soft HEAD~",
    "git commit -qm again",
    "git push -q",
    "git rm -q new.js; git commit -qm unused",
  ],
  "branching, rebasing and merging": [
    "git switch -qc feature; cp ../one one.js; git add .; git commit -qm one",
    "cp ../two two.js; git add .; git commit -qm two",
    "git switch -q main; cp ../three three.js; git add .; git commit -qm three",
    "git switch -q feature; git rebase -q main",
    "git reset -q --soft HEAD~2; git commit -qm squashed",
    "git switch -q --detach main",
    "git switch -q main; git merge -q --squash feature; git commit -qm merged",
    "git branch -qD feature",
    "git worktree add -q ../side; cd ../side; cp ../four four.js; git add .; git commit -qm four",
    "git merge -q side; git worktree remove ../side; git branch -qd side",
  ],
};

for (const [name, commands] of Object.entries(DAYS)) {
  test(`a day of ${name} has no losses`, async (machine) => {
    await machine.repository("printf 'node_modules\\ndist\\n' > .gitignore");
    for (const word of ["one", "two", "three", "four"]) {
      machine.write(`../${word}`, lines(word, 30));
    }
    const agent = await startAgent(machine, { quick: true });
    await agent.turn("Work", async () => {
      for (const command of commands) await agent.shell(command);
    });
    assert.equal(await machine.ok("list --lost"), "Nothing in the history matches.\n");
    const { stdout } = await machine.refuses("recover --yes", /specweave undo/);
    assert.equal(stdout, "Found no lost work to bring back.\n");
  });
}

test("an agent that edits what the user wrote by hand loses nothing", async (machine) => {
  await machine.repository("echo .env > .gitignore");
  machine.write("a.txt", "a\ntimeout = 5\n");
  machine.write("b.txt", `b\n${lines("mine", 4)}`);
  machine.write(".env", "PORT=3000\nHOST=here\nKEY=secret\n");
  const agent = await startAgent(machine, { quick: true });
  await agent.turn("Work", async () => {
    await agent.write("a.txt", "a\ntimeout = 70\n");
    await agent.write("b.txt", `b\n${lines("mine", 4).replaceAll("(", "(\n  ")}more\n`);
    await agent.write(".env", "PORT=4000\nHOST=here\nKEY=secret\nNEW=\n");
    await agent.shell("git add b.txt");
    await agent.edit("b.txt", /mine_1[^]*/, "shorter\n");
    await agent.shell("git commit -qam work");
  });
  assert.equal(await machine.ok("list --lost"), "Nothing in the history matches.\n");
});

test("a pushed branch that is reworded, squash-merged and deleted is no loss", async (machine) => {
  await machine.repository();
  for (const word of ["one", "two", "three"]) machine.write(`../${word}`, lines(word, 30));
  const agent = await startAgent(machine, { quick: true });
  await agent.turn("Work", async () => {
    await agent.shell(
      "git switch -qc f; cp ../one f; git add f; git commit -qm one; git push -qu origin f",
    );
    await agent.shell("cp ../two f; git commit -qa --amend -m two; git push -qf");
    await agent.shell(`git switch -q main; git merge -q --squash f; git commit -qm merged
      cp ../three f; git commit -qam later; git push -q; git branch -qD f`);
  });
  await agent.turn("Tidy", () => agent.shell("git push -q origin :f"));
  assert.equal(await machine.ok("list --lost"), "Nothing in the history matches.\n");
});
