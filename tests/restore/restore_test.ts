import assert from "node:assert/strict";
import { startAgent } from "../support/agent.ts";
import { test, WINDOWS } from "../support/machine.ts";
import { saved } from "./saved.ts";

test("files removed from the shell come back from the save at the session's start", async (machine) => {
  await machine.repository();
  machine.write("notes", "untracked");
  machine.enable("5m");
  const { id } = await machine.turn({ hook_event_name: "SessionStart" });
  await machine.sh("rm a.txt notes");
  assert.notEqual((await machine.turn()).id, id);
  await machine.restore(id);
  assert.deepEqual([machine.read("a.txt"), machine.read("notes")], ["a\n", "untracked"]);
});

test("the output shows what changed and how to undo it; unchanged files are not written", async (machine) => {
  const id = await saved(machine, "echo mine >> a.txt; echo same > same; git add same");
  await machine.sh(
    "git checkout -q a.txt; git reset -q; echo junk > junk; touch -t 202001010000 same b.txt",
  );
  const output = await machine.ok(`restore ${id} --yes`);
  assert.equal(
    output.replace(/\d+s ago/, "0s ago").replace(/\w+ --yes/, "ID --yes"),
    `Checkpoint ${id}, saved 0s ago:
  write  a.txt
  delete junk
  index  set the staged state of 1 path
Restored checkpoint ${id}.
To undo: specweave restore ID --yes
`,
  );
  for (const file of ["same", "b.txt"]) {
    assert.equal(Deno.statSync(machine.path(file)).mtime.getFullYear(), 2020);
  }
});

test("without --yes and a terminal, and in a dry run, nothing changes", async (machine) => {
  const id = await saved(machine, "echo mine >> a.txt");
  await machine.sh("git checkout -q .");
  const before = await machine.files(".", { git: true });
  await machine.refuses(
    `checkpoint restore ${id}`,
    /write {2}a\.txt\nerror: Cannot restore without asking.*\nhint: Add --yes/,
  );
  assert.deepEqual((await machine.json(`checkpoint restore ${id} --dry-run`)).changes.write, [
    "a.txt",
  ]);
  await machine.ok(`checkpoint restore ${id} --dry-run --to ../new`);
  assert.deepEqual(await machine.files(".", { git: true }), before);
  assert.equal(machine.exists("../new"), false);
  assert.equal((await machine.json("checkpoint list")).length, 1);
});

test("later commits stay: HEAD does not move, and only the changed paths are restored", async (machine) => {
  const id = await saved(machine, "echo mine >> a.txt");
  const head = await machine.sh(
    "echo later > a.txt; echo later > b.txt; git commit -qam later; git rev-parse HEAD",
  );
  const { stdout, stderr } = await machine.run(`checkpoint restore ${id} --yes`);
  assert.match(stdout, /HEAD {3}stays on main at \w+, which is not the saved commit/);
  assert.match(stderr, /--all restores every file/);
  assert.equal(
    await machine.sh("git rev-parse HEAD; git status --porcelain; cat a.txt"),
    `${head}\n M a.txt\na\nmine`,
  );
  await machine.restore(id, "--all");
  assert.equal(await machine.sh("git rev-parse HEAD; cat b.txt"), `${head}\nb`);
});

test("saved commits that no branch has go on a new, named branch", async (machine) => {
  const id = await saved(machine, "echo c > c; git add c; git commit -qm lost");
  await machine.sh("git reset -q --hard HEAD~; git commit -q --allow-empty -m other");
  assert.match(
    await machine.ok(`checkpoint restore ${id} --yes`),
    new RegExp(`branch restored-${id} gets the saved commits`),
  );
  assert.equal(
    await machine.sh(`git log -1 --format=%s; git log -1 --format=%s restored-${id}`),
    "other\nlost",
  );
});

test("a branch that another worktree has checked out is not moved", async (machine) => {
  const id = await saved(machine, "git switch -qc feature; git commit -q --allow-empty -m lost");
  await machine.sh(
    "git reset -q --hard main; git switch -q main; git worktree add -q ../other feature",
  );
  const { changes } = await machine.restore(id);
  assert.equal(changes.heads[0].outcome, "stays");
  assert.equal(await machine.sh("git log -1 --format=%s feature"), "first");
});

test("HEAD, index and file are three versions, and the undo brings back the later three", async (machine) => {
  const id = await saved(machine, "echo staged > a.txt; git add a.txt; echo disk > a.txt");
  await machine.sh("echo staged2 > a.txt; git add a.txt; echo disk2 > a.txt");
  const { undoId } = await machine.restore(id);
  assert.equal(await machine.sh("git show :a.txt; cat a.txt"), "staged\ndisk");
  await machine.restore(undoId);
  assert.equal(await machine.sh("git show :a.txt; cat a.txt"), "staged2\ndisk2");
});

test("the undo leaves HEAD alone once commits have followed", async (machine) => {
  const id = await saved(
    machine,
    "git switch -qc feature; git commit -q --allow-empty -m one; echo x > x",
  );
  await machine.reclone();
  const { undoId } = await machine.restore(id);
  await machine.sh("git commit -q --allow-empty -m two");
  await machine.restore(undoId);
  assert.equal(
    await machine.sh("git branch --show-current; git log -1 --format=%s; ls"),
    "feature\ntwo\na.txt\nb.txt",
  );
});

test("paths restore only themselves, relative to the current folder", async (machine) => {
  const id = await saved(
    machine,
    "mkdir src; echo 1 > src/one; echo 2 > src/two; echo mine >> a.txt",
  );
  await machine.sh("git checkout -q .; rm src/*; echo junk > junk");
  assert.deepEqual((await machine.restore(id, "-- one", { cwd: "src" })).changes.write, [
    "src/one",
  ]);
  const { changes } = await machine.restore(id, "-- src/");
  assert.deepEqual([changes.write, changes.delete], [["src/two"], []]);
  await machine.refuses(`checkpoint restore ${id} --yes -- typo`, /has no such file/);
  await machine.refuses(`checkpoint restore ${id} --yes -- ../out`, /outside the worktree/);
});

for (const step of ["symbolic-ref -m", "checkout-index", "update-index -q"]) {
  for (const ending of ["finished", "undone"]) {
    test(`a restore killed at ${step} can be ${ending}`, { needs: !WINDOWS }, async (machine) => {
      const id = await saved(
        machine,
        "git switch -qc f; git mv b.txt c.txt; git commit -qm c; echo 1 >> a.txt; git add .; echo 2 >> a.txt",
      );
      const wanted = await machine.checkout();
      await machine.reclone();
      const before = await machine.checkout();
      const mend = await machine.fakeGit(`case "$*" in "${step}"*) kill -9 $PPID; exit 1;; esac`);
      assert.notEqual((await machine.run(`checkpoint restore ${id} --yes`)).code, 0);
      mend();
      const [safety] = await machine.json("checkpoint list");
      assert.equal(safety.trigger, "safety");
      await machine.restore(ending === "finished" ? "latest" : safety.id);
      assert.deepEqual(await machine.checkout(), ending === "finished" ? wanted : before);
    });
  }
}

test("a restore waits for nobody's index.lock, and says so", async (machine) => {
  const id = await saved(machine, "echo mine >> a.txt");
  await machine.sh("git checkout -q .; touch .git/index.lock");
  await machine.refuses(`checkpoint restore ${id} --yes`, /git is at work there/);
  assert.equal(machine.read("a.txt"), "a\n");
});

test("another session's recent save is a warning", async (machine) => {
  const id = await saved(machine, "echo mine >> a.txt");
  machine.enable();
  await machine.turn();

  assert.match(
    (await machine.run(`checkpoint restore ${id} --yes`)).stderr,
    /warning: another claude session saved here/,
  );
});

test("a clone in another place finds the deleted checkout's latest; another repository does not", async (machine) => {
  const id = await saved(machine, "echo mine >> a.txt");
  await machine.sh(
    "rm -rf project; git clone -q remote.git moved; git init -q other; git -C other commit -q --allow-empty -m x",
    { cwd: ".." },
  );
  await machine.refuses(`checkpoint restore ${id} --yes`, /another worktree/, { cwd: "../other" });
  await machine.restore("latest", "", { cwd: "../moved" });
  assert.equal(machine.read("../moved/a.txt"), "a\nmine\n");
});

test("without the base commit, the changed files can still be had", async (machine) => {
  const id = await saved(machine, "echo mine >> a.txt");
  await machine.sh("rm -rf project remote.git", { cwd: ".." });
  await machine.refuses(
    `checkpoint restore ${id} --to new`,
    /builds on commit \w+, which is not here/,
    { cwd: ".." },
  );
  assert.equal(machine.exists("../new"), false);
  await machine.restore(id, "--to new -- .", { cwd: ".." });
  assert.equal(machine.read("../new/a.txt"), "a\nmine\n");
  await machine.refuses(`checkpoint restore ${id} --to new`, /not an empty folder/, { cwd: ".." });
});

test(
  "a file that is edited after the safety save is not overwritten",
  { needs: !WINDOWS },
  async (machine) => {
    const id = await saved(
      machine,
      "git switch -qc f; git commit -q --allow-empty -m c; echo saved | tee a.txt > b.txt",
    );
    await machine.reclone();
    await machine.fakeGit(
      `if grep -qs '"safety"' ~/.specweave/store/worktrees/*/steps/* && mkdir "${machine.root}/once" 2>/dev/null; then
      echo meanwhile > "${machine.cwd}/b.txt"
    fi`,
    );
    await machine.refuses(`restore ${id} --yes`, /b\.txt.*put back/);
    assert.equal(
      await machine.sh("cat a.txt b.txt; git branch --show-current"),
      "a\nmeanwhile\nmain",
    );
  },
);

test("the caller's own session is not warned about", async (machine) => {
  const id = await saved(machine, "echo mine >> a.txt");
  const agent = await startAgent(machine, { quick: true });
  await agent.turn("Edit", () => agent.write("a.txt", "later\n"));
  await agent.shell(`specweave restore ${id} --yes 2> ../messages`);
  assert.deepEqual([machine.read("../messages"), machine.read("a.txt")], ["", "a\nmine\n"]);
});

test("a restore that would change nothing says so", async (machine) => {
  const id = await saved(machine, "echo mine >> a.txt");
  assert.match(await machine.ok(`restore ${id} --yes`), /\nNothing was changed\.\n$/);
});
