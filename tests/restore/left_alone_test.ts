import assert from "node:assert/strict";
import { LINUX, test, WINDOWS } from "../support/machine.ts";
import { saved } from "./saved.ts";

test("ignored files are never deleted or overwritten", async (machine) => {
  const id = await saved(
    machine,
    "echo secret > .gitignore; echo s > secret; echo old > log; echo file > out",
  );
  await machine.sh(
    "printf 'log\\n*.o\\n' > .gitignore; echo new > log; rm out; mkdir out; echo o > out/x.o; echo e > out/extra",
  );
  const { stdout } = await machine.refuses(
    `checkpoint restore ${id} --yes`,
    /Cannot restore 2 paths/,
  );
  assert.match(stdout, /keep {3}secret: git ignored it when the checkpoint was saved/);
  assert.equal(await machine.sh("cat secret log out/x.o .gitignore"), "s\nnew\no\nsecret");
});

test("the undo keeps an ignored file that a restored commit had made a tracked one", async (machine) => {
  const id = await saved(machine, "echo same > log; git add log; git commit -qm log");
  await machine.sh("git reset -q HEAD~; echo log > .git/info/exclude");
  const before = await machine.checkout();
  await machine.sh(
    /^To undo: (.*)/m.exec((await machine.run(`checkpoint restore ${id} --yes`)).stdout)[1],
  );
  assert.deepEqual(await machine.checkout(), before);
});

test("a file that had been untracked and ignored is neither saved nor deleted", async (machine) => {
  const id = await saved(
    machine,
    "echo private > a.txt; git rm -q --cached a.txt; echo a.txt > .gitignore",
  );
  await machine.sh("git reset -q");
  await machine.restore(id);
  assert.equal(
    await machine.sh("git status --porcelain; cat a.txt"),
    "D  a.txt\n?? .gitignore\nprivate",
  );
  assert.doesNotMatch(machine.read(machine.receipt("manual").diffPath), /private/);
});

const IN_THE_WAY = {
  "deep in a folder": ["echo saved > out", "rm out; mkdir -p out/a/b; echo mine > out/a/b/x.o"],
  "in a folder of a nested repository": [
    "git init -q sub; echo '*.o' > sub/.gitignore; echo saved > sub/out",
    "rm sub/out; mkdir -p sub/out/a; echo mine > sub/out/a/x.o",
  ],
  "where a folder goes": [
    "mkdir -p x.d/y; echo saved > x.d/y/f",
    "rm -r x.d; echo mine > x.d; echo x.d >> .git/info/exclude",
  ],
  "that is a repository": ["echo saved > out", "rm out; git init -q out"],
  ...LINUX &&
    {
      "under a name that is not UTF-8": [
        "echo saved > $'o\\xff'",
        "rm $'o\\xff'; mkdir -p $'o\\xff/a'; echo mine > $'o\\xff/a/x.o'",
      ],
    },
};
for (const [name, [work, later]] of Object.entries(IN_THE_WAY)) {
  test(`something unsaved ${name} is not replaced by a saved file`, async (machine) => {
    const id = await saved(machine, `echo '*.o' > .git/info/exclude; ${work}`);
    await machine.sh(later);
    const before = await machine.files();
    await machine.refuses(`checkpoint restore ${id} --yes`, /Cannot restore 1 path/);
    assert.deepEqual(await machine.files(), before);
  });
}

test("skipped files are never deleted or overwritten", async (machine) => {
  machine.limit({ fileSize: "1k" });
  const id = await saved(machine, "seq 1000 > was-big; seq 1000 > b.txt; echo small > now-big");
  await machine.sh("echo shrunk | tee was-big > b.txt; seq 1000 | tee now-big > new-big");
  const before = await machine.files();
  await machine.refuses(`checkpoint restore ${id} --yes`, /Cannot restore 1 path/);
  assert.deepEqual(await machine.files(), before);
});

test("a file is never written through a link that has taken its folder's place", {
  needs: !WINDOWS,
}, async (machine) => {
  const id = await saved(machine, "mkdir dir; echo mine > dir/f");
  await machine.sh(
    "rm -r dir; mkdir ../elsewhere; echo theirs > ../elsewhere/f; ln -s ../elsewhere dir",
  );
  await machine.restore(id);
  assert.deepEqual([machine.read("dir/f"), machine.read("../elsewhere/f")], ["mine\n", "theirs\n"]);
});

test("a task ledger is never rewound", async (machine) => {
  const ledger = ".specweave/increments/0001-x/ledger.jsonl";
  machine.write(ledger, "one\n");
  const id = await saved(machine, `echo two >> ${ledger}`);
  machine.write(ledger, "one\nthree\n");
  await machine.restore(id);
  assert.equal(machine.read(ledger), "one\nthree\ntwo\n");
});
