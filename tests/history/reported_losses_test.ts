// Replays of work that people have reported losing. Each ends in a bare `recover --yes`.
import assert from "node:assert/strict";
import { lines, recover, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";

async function start(machine, script = "") {
  await machine.repository(script);
  return await startAgent(machine);
}

const contents = (machine, ...paths) => paths.map((path) => machine.read(path));

test("a hand edit that the agent reverts comes back, and its document stays", async (machine) => {
  const agent = await start(machine);
  machine.write("a.txt", "a\nby hand\n");
  await agent.turn("Write the docs", async () => {
    await agent.write("docs/new.md", "new\n");
    await agent.shell("git restore a.txt");
  });
  const { output } = await recover(machine);
  assert.equal(
    output.replace(/\d\d:\d\d/, "14:31").replace(/\w+ --yes/, "ID --yes"),
    `Lost 1 line at 14:31, by claude, in $ git restore a.txt:
  write  a.txt +1 -0
Recovered. To undo: specweave restore ID --yes
`,
  );
  assert.deepEqual(contents(machine, "a.txt", "docs/new.md"), ["a\nby hand\n", "new\n"]);
  await machine.refuses("recover --yes", /specweave undo/);
});

test("an earlier turn's files come back after `git checkout .`; the note and the script stay", async (machine) => {
  const agent = await start(machine);
  await agent.turn("Build it", async () => {
    await agent.write("a.txt", lines("alpha", 30));
    await agent.write("b.txt", lines("beta", 30));
    await agent.write("note.md", "note\n");
  });
  await agent.turn("Script it", async () => {
    await agent.write("run.sh", "script\n");
    await agent.shell("git checkout .");
  });
  const lost = await machine.checkout();
  const { reversal } = await recover(machine);
  assert.deepEqual(contents(machine, "a.txt", "b.txt", "note.md", "run.sh"), [
    lines("alpha", 30),
    lines("beta", 30),
    "note\n",
    "script\n",
  ]);
  await machine.sh(reversal);
  assert.deepEqual(await machine.checkout(), lost);
  await recover(machine);
  assert.equal(machine.read("a.txt"), lines("alpha", 30));
});

test("3,000 lines come back from under one", async (machine) => {
  const agent = await start(machine);
  await agent.turn("Write", () => agent.write("big.txt", lines("big", 3000)));
  await agent.turn("Add a line", () => agent.write("big.txt", "one line\n"));
  await recover(machine);
  assert.equal(machine.read("big.txt"), lines("big", 3000));
});

test("a fix comes back after a checkout of its file from the remote's branch", async (machine) => {
  const agent = await start(machine);
  await machine.sh("echo local >> a.txt; git commit -qam local");
  await agent.turn("Fix it", async () => {
    await agent.write("a.txt", "a\nlocal\nthe fix\n");
    await agent.shell("git checkout origin/main -- a.txt");
  });
  await recover(machine);
  assert.equal(machine.read("a.txt"), "a\nlocal\nthe fix\n");
});

test("a file comes back that was written in a turn whose receipt was throttled", async (machine) => {
  const agent = await start(machine);
  await agent.turn("Hello", () => {});
  await agent.turn("Write", () => agent.write("a.txt", "written\n"));
  await agent.turn("Tidy", () => agent.shell("git checkout a.txt"));
  assert.equal(machine.receipt().files, 0);
  await recover(machine);
  assert.equal(machine.read("a.txt"), "written\n");
});

test("a document that the user edited comes back after it is built again; a mere rebuild is no loss", async (machine) => {
  const agent = await start(
    machine,
    "echo 'head -c 5000 /dev/urandom > out.docx; printf \"\\0\" >> out.docx' > build.sh",
  );
  await agent.turn("Build", async () => {
    await agent.shell("sh build.sh");
    await agent.shell("sh build.sh");
  });
  await machine.refuses("recover --yes", /specweave undo/);
  machine.write("out.docx", "\0edited by hand");
  await agent.turn("Again", () => agent.shell("sh build.sh"));
  await recover(machine);
  assert.equal(machine.read("out.docx"), "\0edited by hand");
});

test("output comes back that was cleaned away after an interrupt, with no hook firing", async (machine) => {
  const agent = await start(machine);
  await agent.fire("UserPromptSubmit", { prompt: "Run it" });
  await agent.shell("mkdir output; seq 500 > output/run.jsonl");
  await machine.settle();
  const made = machine.read("output/run.jsonl");
  await machine.sh("git clean -qfd");
  await recover(machine);
  assert.equal(machine.read("output/run.jsonl"), made);
});

test("a whole file comes back from under a third of it, after the turn has failed", async (machine) => {
  const agent = await start(machine);
  await agent.fire("UserPromptSubmit", { prompt: "Write" });
  await agent.write("file.ts", lines("whole", 90));
  await agent.write("file.ts", lines("whole", 30));
  await agent.fire("StopFailure", { error: "server_error" });
  await machine.settle();
  assert.equal(machine.receipt().trigger, "limit");
  await recover(machine);
  assert.equal(machine.read("file.ts"), lines("whole", 90));
});

test("a deleted .git comes back with its commits, although the remote is out of reach", async (machine) => {
  const agent = await start(machine);
  await machine.sh(
    `git remote set-url origin https://git.invalid/project; for n in 1 2 3; do echo $n > f$n; git add .; git commit -qm $n; done`,
  );
  const saved = await machine.checkout();
  await agent.turn("Start over", () => agent.shell("rm -rf .git"));
  machine.write("later", "kept\n");
  await recover(machine);
  assert.equal(
    await machine.sh("git log --format=%s; git status --porcelain; git fsck 2>&1; rm later"),
    "3\n2\n1\nfirst\n?? later",
  );
  assert.deepEqual(await machine.checkout(), saved);
});

test("a dropped stash comes back with its message, and another session's edit stays", async (machine) => {
  const agent = await start(machine);
  const other = await startAgent(machine, { session: "s-2" });
  machine.write("a.txt", lines("stashed", 5));
  await agent.turn("Set it aside", () => agent.shell("git stash push -qm 'half done'"));
  const stash = await machine.sh("git stash list --format='%H %gs'");
  await other.turn("Edit", () => other.write("b.txt", "other\n"));
  await agent.turn(
    "Tidy",
    () =>
      agent.shell("git stash drop -q; git reflog expire --expire=now --all; git gc -q --prune=now"),
  );
  const { reversal } = await recover(machine);
  assert.equal(
    await machine.sh("git stash list --format='%H %gs'; git show stash:a.txt | wc -l; cat b.txt"),
    `${stash}\n5\nother`,
  );
  await machine.sh(reversal);
  assert.equal(await machine.sh("git stash list"), "");
});

test("a deleted branch that was never checked out in the session comes back", async (machine) => {
  const agent = await start(machine);
  const tip = await machine.sh(
    "git switch -qc side; echo side > s; git add s; git commit -qm side; git rev-parse HEAD; git switch -q main",
  );
  await agent.turn(
    "Tidy",
    () =>
      agent.shell(
        "git branch -qD side; git reflog expire --expire=now --all; git gc -q --prune=now",
      ),
  );
  await recover(machine);
  assert.equal(
    await machine.sh("git rev-parse side; git branch --show-current; git show side:s"),
    `${tip}\nmain\nside`,
  );
});

test("an overwritten .env comes back", async (machine) => {
  const agent = await start(machine, "echo .env > .gitignore");
  machine.write(".env", lines("SETTING", 10), 0o600);
  await agent.turn("Add a key", () => agent.write(".env", "NEW=1\n"));
  await recover(machine);
  assert.equal(machine.read(".env"), lines("SETTING", 10));
});

test("a database comes back that `git clean` took along with one file of a crowded ignored folder", async (machine) => {
  const agent = await start(machine, "echo ignored/ > .gitignore");
  for (let n = 0; n < 600; n++) machine.write(`ignored/cache/${n}.txt`, `${n}`);
  machine.write("ignored/cache/x.pyc", "\0");
  machine.write("ignored/app.db", "\0data");
  await agent.turn("Tidy", () => agent.shell("git clean -qfX -- ignored/cache/x.pyc"));
  assert.equal(machine.exists("ignored"), false);
  await recover(machine);
  assert.equal(machine.read("ignored/app.db"), "\0data");
});

test("a subagent's worktree is made again after the tool has removed it and its branch", async (machine) => {
  const agent = await start(machine);
  const folder = ".claude/worktrees/helper";
  let saved;
  await agent.turn("Delegate", async () => {
    await machine.sh(`git worktree add -q -b helper ${folder}`);
    const helper = agent.delegate(folder);
    await helper.write("draft.txt", lines("draft", 5));
    await helper.fire("SubagentStop");
    saved = await machine.checkout(folder);
    await machine.settle();
    await machine.sh(`git worktree remove --force ${folder}; git branch -qD helper`);
  });
  assert.match(await machine.ok("list"), /helper \(deleted\)\n\w+ {2}lost a checkout, 5 lines/);
  const { reversal } = await recover(machine);
  assert.deepEqual(await machine.checkout(folder), saved);
  assert.match(await machine.sh("git worktree list"), /helper +\w+ \[helper\]/);
  await machine.sh(reversal);
  assert.deepEqual([
    machine.exists(folder),
    await machine.sh("git branch --format='%(refname:short)'"),
  ], [false, "main"]);
});

test("a worktree's commits come back after its session has ended and the tool has removed it", async (machine) => {
  await machine.repository();
  await machine.sh("git worktree add -q -b feature ../feature");
  const agent = await startAgent(machine, { cwd: "../feature" });
  for (const n of [1, 2]) {
    await agent.turn(
      "Commit",
      () => agent.shell(`echo ${n} > f${n}; git add .; git commit -qm ${n}`),
    );
  }
  await agent.fire("SessionEnd");
  await machine.settle();
  await machine.sh(
    "git worktree remove --force ../feature; git branch -qD feature; git reflog expire --expire=now --all; git gc -q --prune=now",
  );
  await recover(machine);
  assert.equal(
    await machine.sh("git log --format=%s feature; cat ../feature/f2"),
    "2\n1\nfirst\n2",
  );
});

test("3,500 files without git come back after they were moved and then removed", async (machine) => {
  for (let n = 0; n < 3500; n++) machine.write(`photo-${n}.txt`, `photo ${n}\n`);
  const agent = await startAgent(machine);
  await agent.turn("Sort", () => agent.shell("mkdir sorted; mv photo-* sorted/"));
  await agent.turn("Tidy", () => agent.shell("rm -rf sorted"));
  const { stderr } = await machine.run("recover --yes");
  const [names, count] = (await machine.sh("ls; cat sorted/* | sort -u | wc -l")).split("\n");
  // On a very slow disk the wait ends first, and that must be said.
  const wasLate = /no time to read it\nwarning: other paths/.test(stderr);
  assert.deepEqual(
    [names, wasLate ? Number(count) > 0 : Number(count) === 3500],
    ["sorted", true],
    stderr,
  );
});

test("a folder outside the project comes back, and the preview names it in full", async (machine) => {
  const agent = await start(machine);
  await machine.sh(
    "mkdir -p ../notes/deep; echo one > ../notes/one.md; echo two > ../notes/deep/two.md; touch ../notes/empty",
  );
  const saved = await machine.files("../notes");
  await agent.turn("Tidy", () => agent.shell("rm -rf ../notes"));
  const { output } = await recover(machine);
  assert.ok(
    output.includes(`write  ${machine.path("../notes/one.md").replaceAll("\\", "/")} +1 -0`),
    output,
  );
  assert.deepEqual(await machine.files("../notes"), saved);
  await machine.refuses("recover --yes", /specweave undo/);
});
