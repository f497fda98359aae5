// As a user whom permissions bind. Root is made one by taking its capabilities away.
import assert from "node:assert/strict";
import { lines, startAgent } from "../support/agent.ts";
import { has, test, WINDOWS } from "../support/machine.ts";

const isRoot = !WINDOWS && Deno.uid() === 0;
const needs = !WINDOWS && (!isRoot || has("setpriv"));
const UNPRIVILEGED = isRoot ? ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] : [];

/** A test in which the program has no more rights than the files give it. */
function testAsUser(name, body) {
  test(name, { needs }, async (machine) => {
    await machine.repository("mkdir cache private; echo 1 | tee cache/kept > private/f");
    machine.run = (args, options) =>
      machine.spawn([
        ...UNPRIVILEGED,
        machine.program,
        ...[args].flat().flatMap((arg) => arg.split(" ")).filter(Boolean),
      ], options);
    try {
      await body(machine);
    } finally {
      await machine.sh("chmod -R u+rwX .", { cwd: ".." });
    }
  });
}

testAsUser("a file that cannot be deleted is not reported as deleted", async (machine) => {
  const { id } = await machine.save();
  await machine.sh("echo new > cache/f; chmod 555 cache");
  const { code, stdout, stderr } = await machine.run(`restore ${id} --yes`);
  assert.deepEqual([code, machine.exists("cache/f")], [1, true]);
  assert.doesNotMatch(stdout, /delete cache/);
  assert.match(stdout + stderr, /cache\/f/);
});

for (const mode of ["000", "644"]) {
  testAsUser(
    `a folder of mode ${mode} is listed, the rest is saved, and restore leaves it alone`,
    async (machine) => {
      await machine.sh(`echo edit | tee a.txt private/new > private/f; chmod ${mode} private`);
      const { id, skipped } = await machine.save();
      assert.match(skipped[0].path, /^private\//);
      await machine.sh("chmod 755 private; git checkout -q a.txt");
      await machine.run(`restore ${id} --yes`);
      assert.equal(await machine.sh("cat a.txt private/f private/new"), "edit\nedit\nedit");
    },
  );
}

testAsUser("with only the worktree's files writable, they still come back", async (machine) => {
  const agent = await startAgent(machine, { quick: true });
  await agent.turn("Work", () => agent.write("work.md", lines("work", 5)));
  await agent.turn("Tidy", () => agent.shell("git clean -qfd"));
  await agent.fire("UserPromptSubmit", { prompt: "I lost my changes" });
  await agent.call("Bash", { command: "specweave recover --yes" }, async () => {
    await machine.idle();
    await machine.sh("chmod -R a-w ~ .git");
    machine.env.TMPDIR = machine.home;
    for (const command of ["list", "show", "diff", "status", "recover --yes"]) {
      await machine.ok(command);
    }
  });
  assert.equal(machine.read("work.md"), lines("work", 5));
  assert.equal(await machine.sh("ls -A | xargs"), ".git a.txt b.txt cache private work.md");
  machine.write("work.md", "in no checkpoint\n");
  await machine.refuses("undo --yes --force", /read-only.*Nothing was changed/);
  assert.equal(machine.read("work.md"), "in no checkpoint\n");
});

testAsUser("what needs a read-only .git is refused before anything is written", async (machine) => {
  await machine.sh("echo 1 > c; git add c; git commit -qm c; echo 2 > a.txt");
  const { id } = await machine.save();
  await machine.sh("git reset -q --hard HEAD~; chmod -R a-w .git");
  const before = await machine.checkout();
  await machine.refuses(
    `restore ${id} --yes`,
    /\.git, which is read-only.*\nhint: Ask for permission/,
  );
  assert.deepEqual(await machine.checkout(), before);
});
