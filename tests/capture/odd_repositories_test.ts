import assert from "node:assert/strict";
import { recover, startAgent } from "../support/agent.ts";
import { LINUX, test, WINDOWS } from "../support/machine.ts";

const { stdout } = await new Deno.Command("git", { args: ["version"] }).output();
const [VERSION] = /\d+\.\d+/.exec(new TextDecoder().decode(stdout));
const HAS_REFTABLE = VERSION.localeCompare("2.45", "en", { numeric: true }) >= 0;

test("a file that never holds still does not stop the rest from being saved", async (machine) => {
  await machine.repository();
  const writer = machine.sh(
    "until [ -e ../stop ]; do head -c 300000 /dev/urandom > busy.bin; echo $RANDOM > b.txt; rm b.txt; done",
  );
  for (let round = 0; round < 5; round++) {
    machine.write("a.txt", `${round}\n`);
    const { id } = await machine.save();
    assert.equal(await machine.ok(`show ${id}:a.txt`), `${round}\n`);
  }
  machine.write("../stop", "");
  await writer;
});

test(
  "a checkout during a save gives one of its two states",
  { needs: !WINDOWS },
  async (machine) => {
    await machine.repository();
    await machine.sh(
      "git switch -qc other; echo other | tee a.txt > b.txt; git commit -qam other; git switch -q main; echo 1 > a.txt",
    );
    await machine.fakeGit(
      `if [ "$1" = status ] && mkdir "${machine.root}/once" 2>/dev/null; then
      "$GIT" "$@"; env -i "$GIT" -C "${machine.cwd}" checkout -qf other; exit
    fi`,
    );
    const { id } = await machine.save();
    await machine.restore(id, "--to ../copy");
    assert.deepEqual(await machine.checkout("../copy"), await machine.checkout());
  },
);

test("a save under a sparse index, or with hooks in the configuration, leaves .git alone", {
  needs: !WINDOWS,
}, async (machine) => {
  await machine.repository("mkdir in out; echo 1 | tee in/f > out/f");
  await machine.sh(
    `git sparse-checkout set --sparse-index in; echo 2 > in/f; git add in; mkdir out; echo 3 > out/f
    git config hook.mine.event post-index-change; git config hook.mine.command "touch ${machine.root}/ran"`,
  );
  const before = await machine.files(".", { git: true });
  const { id } = await machine.save();
  assert.deepEqual(await machine.files(".", { git: true }), before);
  assert.equal(machine.exists("../ran"), false);
  assert.equal(await machine.ok(`show ${id}:out/f`), "3\n");
});

test("with core.worktree the files are taken from where git has them", async (machine) => {
  await machine.repository();
  await machine.sh(
    `mkdir ../files; mv *.txt ../files; git config core.worktree ../../files; echo edit > ../files/a.txt`,
  );
  const { id, files } = await machine.save();
  assert.deepEqual([files, await machine.ok(`show ${id}:a.txt`)], [1, "edit\n"]);
});

test("under core.fileMode=false an executable and a private file come back as they were", {
  needs: !WINDOWS,
}, async (machine) => {
  await machine.repository();
  await machine.sh(
    "git config core.fileMode false; echo 1 | tee run a.txt > own; chmod 755 run a.txt; chmod 600 own",
  );
  const { id } = await machine.save();
  await machine.sh("rm run own a.txt");
  await machine.restore(id);
  const modeOf = (name) => (Deno.statSync(machine.path(name)).mode & 0o777).toString(8);
  assert.deepEqual(["run", "a.txt", "own"].map(modeOf), ["755", "755", "600"]);
});

test("under reftable a cherry-pick in progress, a stash and a branch come back", {
  needs: HAS_REFTABLE,
}, async (machine) => {
  await machine.sh("git config --global init.defaultRefFormat reftable");
  await machine.repository();
  await machine.sh(
    `git switch -qc side; echo side > a.txt; git commit -qam side; git switch -q main
    echo stashed > b.txt; git stash -qm kept; echo main > a.txt; git commit -qam main; ! git cherry-pick side 2>&1`,
  );
  const { id } = await machine.save();
  await machine.reclone();
  await machine.restore(id);
  assert.equal(
    await machine.sh(
      "git log -1 --format=%s CHERRY_PICK_HEAD; git log -1 --format=%s side; git stash list --format=%gs",
    ),
    "side\nside\nOn main: kept",
  );
});

test("in the middle of a bisect the branch's unpushed commits are saved", async (machine) => {
  await machine.repository();
  await machine.sh(
    "for n in 1 2 3 4; do echo $n > a.txt; git commit -qam $n; done; git bisect start main origin/main",
  );
  const { id } = await machine.save();
  await machine.reclone();
  await machine.restore(id);
  assert.equal(await machine.sh("git log --all --format=%s | sort | xargs"), "1 2 3 4 first");
});

test("a branch whose name is not UTF-8 comes back", { needs: LINUX }, async (machine) => {
  await machine.repository();
  await machine.sh(
    "git switch -qc $'caf\\xe9'; git commit -q --allow-empty -m local; echo 1 > a.txt",
  );
  const [{ id }, before] = [await machine.save(), await machine.checkout()];
  await machine.reclone();
  await machine.restore(id);
  assert.deepEqual(await machine.checkout(), before);
});

test("a folder that was saved plain and then got a SHA-256 repository gets its files back", async (machine) => {
  machine.write("notes.md", "work\n");
  const { id } = await machine.save();
  await machine.sh("git init -q --object-format=sha256; echo other > notes.md");
  const { undoId } = await machine.restore(id);
  assert.equal(machine.read("notes.md"), "work\n");
  await machine.restore(undoId);
  await machine.sh("rm notes.md");
  await machine.ok(`recover --yes`);
  assert.ok(machine.exists("notes.md"));
});

const DAMAGE = {
  "an empty HEAD": ": > .git/HEAD",
  "an empty index": ": > .git/index",
  "a broken configuration": "echo '[' >> .git/config",
  "no objects": "rm -r .git/objects/*",
  "a repository that has moved away":
    "mv .git ../moved; echo 'gitdir: /nowhere/worktrees/x' > .git",
};
for (const [name, damage] of Object.entries(DAMAGE)) {
  test(`with ${name} the files come back, and the damage is named`, async (machine) => {
    await machine.repository();
    const agent = await startAgent(machine, { quick: true });
    await agent.turn("Work", () => agent.write("work.md", "an afternoon\n"));
    await machine.sh(`${damage}; rm work.md`);
    const { stdout, stderr } = await machine.run("recover --yes");
    assert.equal(machine.read("work.md"), "an afternoon\n", stdout + stderr);
    assert.match(stdout + stderr, /\.git/);
  });
}

test("a loss made with no hook firing is found", async (machine) => {
  await machine.repository();
  machine.write("work.md", "an afternoon\n");
  await machine.save();
  await machine.sh("git clean -qfd");
  await recover(machine);
  assert.equal(machine.read("work.md"), "an afternoon\n");
});

test("a hidden edit of the same size, made in the second of the last `git add`, is saved", async (machine) => {
  await machine.repository();
  await machine.sh(
    `git config core.trustCtime false; touch -t 202001010000 b.txt; git add b.txt
    git update-index --assume-unchanged b.txt; echo B > b.txt; touch -t 202001010000 b.txt .git/index`,
  );
  assert.equal(await machine.ok(`show ${(await machine.save()).id}:b.txt`), "B\n");
});
