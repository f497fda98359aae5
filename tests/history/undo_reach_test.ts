// What an undo takes back besides tracked files, and what it must leave to the user.
import assert from "node:assert/strict";
import { lines, recover, startAgent } from "../support/agent.ts";
import { LINUX, test } from "../support/machine.ts";

async function start(machine, script = "true") {
  machine.write(".gitignore", ".env\n*.local\n*.db*\n");
  await machine.repository();
  await machine.sh(script);
  return await startAgent(machine, { quick: true });
}

const NOTES = lines("note", 5);

test("undo merges later edits in ignored and outside files, and rewinds only targets", async (machine) => {
  const agent = await start(
    machine,
    "echo 'echo made >> .env' > ../make.sh; echo 1 | tee .env > a.local",
  );
  machine.write("~/notes.md", NOTES);
  agent.quick = false;
  await agent.turn("Configure", async () => {
    await agent.write(".env.example", "KEY=\n");
    await agent.write("~/notes.md", `agent\n${NOTES}`);
    await machine.settle();
    agent.quick = true;
    await agent.shell("sh ../make.sh; echo 2 | tee *.local");
  });
  await machine.sh("echo mine >> ~/notes.md; echo 3 > a.local");
  await machine.refuses("undo --yes", /later edits clash with it in a\.local\. Nothing was/);
  assert.match(await machine.ok("undo --yes --force"), /keep +\.env: no call aimed at it/);
  assert.equal(machine.read("~/notes.md"), `${NOTES}mine\n`);
  assert.equal(await machine.sh("cat .env a.local; git status --porcelain"), "1\nmade\n1");
});

test("a database goes back with its log, unless that was written since", async (machine) => {
  const agent = await start(machine, String.raw`printf '1\0' > dev.db`);
  await agent.turn("Migrate", () => agent.shell(String.raw`printf '2\0' > dev.db`));
  machine.write("dev.db-wal", "later rows");
  await machine.refuses("undo --yes", /clash with it in dev\.db\./);
  await machine.ok("undo --yes --force");
  assert.deepEqual([machine.read("dev.db"), machine.exists("dev.db-wal")], ["1\0", false]);
});

test("an edit tool is blamed only for the files that it names", async (machine) => {
  const agent = await start(machine);
  const begin = (id, name) =>
    agent.fire("PreToolUse", {
      tool_name: "Write",
      tool_input: { file_path: machine.path(name) },
      tool_use_id: id,
    });
  await agent.fire("UserPromptSubmit", { prompt: "Write" });
  // Two calls wait for approval together, while the user works.
  await begin("first", "a.txt");
  await begin("second", "new.txt");
  await machine.sh("echo mine > meanwhile.txt; echo agent | tee a.txt > new.txt");
  // This one is refused, which ends the turn with no hook.
  await begin("third", "b.txt");
  await machine.sh("echo mine > afterwards.txt; git add afterwards.txt; git commit -qm mine");
  await agent.turn("Only talk", () => {});
  assert.match(await machine.ok("list -n 1"), / you +1 file \+1 +edits between turns/);
  await machine.ok("undo --yes");
  assert.equal(
    await machine.sh("git status --porcelain; git log -1 --format=%s"),
    "?? meanwhile.txt\nmine",
  );
});

test("what a line destroys before it runs a command of ours is the agent's loss", async (machine) => {
  const agent = await start(machine);
  machine.write("a.txt", NOTES);
  await agent.turn("Pick up", () => agent.shell("git reset -q --hard && specweave pickup; true"));
  assert.match((await recover(machine)).output, /^Lost 5 lines at .*, by claude/);
  await agent.turn("Again", () => agent.shell("git reset -q --hard\nspecweave pickup || true"));
  await machine.ok("undo --yes");
  assert.equal(machine.read("a.txt"), NOTES);
});

test("undo puts stashes and branches back, and its reversal names those that go", async (machine) => {
  const agent = await start(
    machine,
    `git checkout -qb merged; echo m > m; git add m; git commit -qm m; git checkout -q main
     git branch rewound $(git commit-tree -p main -m r main^{tree})
     echo old >> b.txt; git stash push -qm old; echo mine >> a.txt`,
  );
  const state = async () => ({
    ...await machine.checkout(),
    refs: await machine.sh("git for-each-ref refs/heads; git stash list --format='%H %gs'"),
  });
  const before = await state();
  await agent.turn("Tidy", async () => {
    await agent.shell("git stash push -qm new; git branch -qf rewound main");
    await agent.shell("git merge -q merged; git stash apply -q 1");
    // This call changes no file and loses nothing.
    await agent.shell("git stash drop -q 1; git branch -qd merged");
  });
  const after = await state();
  const output = await machine.ok("undo --yes");
  assert.match(output, /delete stash On main: new\n/);
  assert.deepEqual(await state(), before);
  assert.match(
    await machine.sh(/reverse that: (.*)/.exec(output)[1]),
    /branch rewound goes to \w+\n.*delete branch merged\n +delete stash On main: old\n/s,
  );
  assert.deepEqual(await state(), after);
});

test("undo passes over the turns of which nothing is left to take back", async (machine) => {
  const agent = await start(
    machine,
    "git branch f $(git commit-tree -p main -m f $(git mktree </dev/null))",
  );
  await agent.turn("Drop", () => agent.shell("git branch -qD f"));
  await agent.turn("Hello", () => agent.write("a.txt", "hello\n"));
  await agent.turn("Bye", () => agent.write("a.txt", "bye\n"));
  await agent.turn("Configure", () => agent.write(".env", "KEY=1\n"));
  machine.write("a.txt", "hello\n");
  const { what, warnings } = await machine.json("undo --yes");
  assert.deepEqual([what, machine.read("a.txt"), ...warnings], [
    "Hello",
    "a\n",
    `the turn "Configure" has nothing left to take back (.env stays: undo deletes no file that git ignores)`,
    `the turn "Bye" has nothing left to take back`,
  ]);
  const { undo } = await machine.json("undo --yes");
  assert.equal(await machine.sh("git log -1 --format=%s f"), "f");
  assert.match(await machine.sh(undo), /:\n {2}delete branch f\nRestored/);
});

test("where not all files are saved, undo deletes the new ones and no other", async (machine) => {
  const cwd = "~/.tool";
  machine.write(`${cwd}/old.txt`, "old\n");
  machine.write(`${cwd}/other.txt`, "other\n");
  const agent = await startAgent(machine, { cwd, quick: true });
  await agent.turn("Write", async () => {
    await agent.write("new.txt", "new\n");
    await agent.write("old.txt", "agent\n");
    await agent.shell("echo agent | tee other.txt > made.txt");
  });
  const files = () => machine.sh("grep '' *", { cwd });
  const after = await files();
  const { undo } = await machine.json("undo --yes", { cwd });
  assert.equal(await files(), "old.txt:old\nother.txt:other");
  await machine.sh(undo, { cwd });
  assert.equal(await files(), after);
});

test("an outside file is rewound even if there was time to save only that", {
  needs: LINUX,
}, async (machine) => {
  const agent = await start(machine);
  machine.write("~/notes.md", NOTES);
  await agent.turn("Write", async () => {
    await machine.fakeGit(`until [ -e "${machine.root}/go" ]; do sleep 0.05; done`);
    await agent.write("~/notes.md", `agent\n${NOTES}`);
    machine.write("../go", "");
  });
  await machine.ok("undo --yes");
  assert.equal(machine.read("~/notes.md"), NOTES);
});

test("undo drops no stash that is the user's, or holds more than comes back", async (machine) => {
  const agent = await start(machine, "echo node_modules >> .git/info/exclude");
  const stashes = () => machine.sh("git stash list --format=%s");
  agent.quick = false;
  await agent.turn("Around", async () => {
    await agent.shell("echo 1 >> a.txt");
    await machine.settle();
    agent.quick = true;
    await machine.sh("echo mine >> a.txt; git stash push -qm mine; echo 1 >> a.txt");
    await agent.shell("echo 2 >> a.txt");
  });
  assert.deepEqual((await machine.json("undo --yes")).warnings, []);
  assert.deepEqual([await stashes(), machine.read("a.txt")], ["On main: mine", "a\n"]);

  await machine.sh("mkdir node_modules; echo x > node_modules/x; echo mine >> a.txt");
  await agent.turn("All", () => agent.shell("git stash push -qam all"));
  assert.match((await machine.json("undo --yes")).warnings[0], /^stash "On main: all" stays/);

  await machine.sh("git add a.txt; echo other > a.txt");
  await agent.turn("Staged", () => agent.shell("git stash push -qm staged"));
  await machine.sh("echo later >> b.txt; git commit -qam later");
  assert.match((await machine.json("undo --yes")).warnings[0], /^stash "On main: staged" stays/);
  assert.equal(await stashes(), "On main: staged\nOn main: all\nOn main: mine");
});

test("undo warns of a call that only the next prompt saw the end of", async (machine) => {
  const agent = await start(machine);
  await agent.fire("UserPromptSubmit", { prompt: "First" });
  await agent.shell("echo 1 > a.txt");
  await agent.turn("Next", () => {});
  assert.match((await machine.json("undo --yes")).warnings[0], /last call was not seen to end/);
  assert.equal(machine.read("a.txt"), "a\n");
});

test("a turn stays one when a worker finishes the save at its prompt", {
  needs: LINUX,
}, async (machine) => {
  const agent = await start(machine);
  const mendGit = await machine.fakeGit(
    `until [ -e "${machine.root}/go" ]; do sleep 0.05; done`,
  );
  await agent.turn("Slow", async () => {
    await agent.shell("echo 1 > a.txt");
    machine.write("../go", "");
    await machine.idle();
    mendGit();
    await agent.shell("echo 2 > new.txt");
  });
  assert.match((await machine.json("undo --yes")).warnings[0], /save at its prompt was late/);
  assert.equal(await machine.sh("git status --porcelain"), "");
});

test("undo follows a turn into a repository whose save was late", {
  needs: LINUX,
}, async (machine) => {
  const agent = await start(machine, "git clone -q . ../other");
  const hang = `until [ -e "${machine.root}/go" ]; do sleep 0.05; done`;
  await machine.fakeGit(`case "$PWD" in */other) ${hang};; esac`);
  await agent.turn("There", async () => {
    await agent.shell("echo 1 > ../other/a.txt");
    machine.write("../go", "");
    await machine.idle();
  });
  assert.match(await machine.ok("undo --yes"), /^In .*other:\n/);
  assert.equal(machine.read("../other/a.txt"), "a\n");
});

test("undo follows a turn into another repository", async (machine) => {
  const agent = await start(machine, "git clone -q . ../other");
  agent.quick = false;
  const files = () => ["a.txt", "../other/a.txt"].map((path) => machine.read(path));
  await agent.turn("Both", () => agent.shell("echo 1 > a.txt; echo 1 > ../other/a.txt"));
  await agent.turn("There", () => agent.write("../other/a.txt", "2\n"));
  await machine.settle();
  assert.match(await machine.ok("undo --yes"), /^In .*other:\n/);
  assert.deepEqual(files(), ["1\n", "1\n"]);
  assert.match(
    (await machine.json("undo --yes")).warnings.at(-1),
    /also changed .*other; undo again/,
  );
  assert.deepEqual(files(), ["a\n", "1\n"]);
  const { undo } = await machine.json("undo --yes");
  assert.deepEqual(files(), ["a\n", "a\n"]);
  await machine.refuses("undo --yes", /no turn here has changed anything/);
  await machine.sh(undo);
  assert.deepEqual(files(), ["a\n", "1\n"]);
});

test("undo keeps ignored files out of git's sight, or names them", async (machine) => {
  const agent = await start(machine, "echo KEY=1 > .env");
  await agent.turn("Clean", () => agent.shell("rm .env"));
  await machine.sh("echo dist > .gitignore; git commit -qam rules");
  assert.deepEqual((await machine.json("undo --yes")).warnings, [
    ".env is no longer ignored, so it comes back as .recovered/.env",
  ]);
  assert.deepEqual([machine.read(".recovered/.env"), await machine.sh("git status -s")], [
    "KEY=1\n",
    "",
  ]);
  await agent.turn("Ignore", () => agent.shell("echo private/ >> .gitignore"));
  machine.write("private/list", NOTES);
  assert.deepEqual((await machine.json("undo --yes")).warnings, [
    "with this, git no longer ignores private/",
  ]);
});
