import assert from "node:assert/strict";
import * as fc from "fast-check";
import { edits, files } from "../support/edits.ts";
import { has, LINUX, test, WINDOWS } from "../support/machine.ts";
import { property } from "../support/property.ts";

/** Saves, and checks that nothing was touched and that the diff gives the same files in a new clone. */
async function assertExact(machine, options) {
  const before = await machine.files(".", { git: true });
  const receipt = await machine.save(options);
  assert.deepEqual(await machine.files(".", { git: true }), before);
  assert.deepEqual(receipt.skipped, []);
  await machine.sh(
    `git clone -q . ../fresh; cd ../fresh
    if [ -s "${receipt.diffPath}" ]; then git apply "${receipt.diffPath}"; fi`,
    { env: { HOME: machine.root } },
  );
  assert.deepEqual(await machine.files("../fresh"), await machine.files());
  return receipt;
}

const CASES = {
  "a text edit": "echo more >> a.txt",
  "an empty new file": ": > empty",
  "a file emptied": ": > a.txt",
  "binary content": "printf '\\0\\1\\377' > a.txt; head -c 70000 /dev/urandom > new.bin",
  "Latin-1 content": "printf 'caf\\351\\n' >> a.txt",
  "CRLF and a missing last newline": "printf 'x\\r\\ny\\r\\nz' > a.txt",
  "trailing blank lines": "printf ' \\n\\n\\n' >> a.txt",
  "CJK and spaces in names": "echo x > '日本 語.txt'",
  "a deletion and a rename": "rm a.txt; git mv b.txt c.txt",
  "staged, then edited again": "echo 1 >> a.txt; git add a.txt; echo 2 >> a.txt",
  "staged, then reverted": "echo 1 >> a.txt; git add a.txt; echo a > a.txt",
  "staged as new, then deleted": "echo n > n; git add n; rm n",
  "removed from the index only": "git rm -q --cached a.txt",
  "intent to add": "echo n > n; git add -N n; echo m > m; git add -N m; rm m",
  "a file turned folder": "rm a.txt; mkdir a.txt; echo x > a.txt/x",
  "a folder turned file": "mkdir d; echo x > d/x; git add d; git commit -qm d; rm -r d; echo y > d",
  "an edit hidden by assume-unchanged":
    "git update-index --assume-unchanged a.txt; echo hidden >> a.txt",
  "an edit hidden by skip-worktree": "git update-index --skip-worktree a.txt; echo hidden >> a.txt",
  "an edit hidden by core.ignoreStat":
    "git config core.ignoreStat true; echo 1 >> a.txt; git add a.txt; echo 2 >> a.txt",
  "an edit of the same size and time":
    "echo 1 > a.txt; git add a.txt; touch -r a.txt ../time; echo 2 > a.txt; touch -r ../time a.txt",
  "a split index":
    "git config core.splitIndex true; git update-index --split-index; git update-index --assume-unchanged b.txt; echo x | tee -a a.txt b.txt",
  "files too large for git's own diff":
    `head -c 3000001 /dev/urandom | tee gone.bin same.bin > big.bin; git add .; git commit -qm big
    rm gone.bin; echo x >> big.bin; chmod +x same.bin; seq 500000 > 'big text'; head -c 2500000 /dev/zero > a.txt`,
};
for (const [name, script] of Object.entries(CASES)) {
  test(`the diff applies exactly: ${name}`, async (machine) => {
    await machine.repository();
    await machine.sh(script);
    await assertExact(machine);
  });
}

test("the diff applies exactly: modes, links and odd names", { needs: LINUX }, async (machine) => {
  await machine.repository("ln -s a.txt link; head -c 3000000 /dev/zero > big");
  await machine.sh(
    `chmod +x a.txt; rm b.txt link big; ln -s gone b.txt; ln -s gone big; echo x > link
    echo x > $'caf\\xe9'; echo x > $'new\\nline'; seq 500000 > $'big\\xff"'`,
  );
  await assertExact(machine);
});

property(
  "the diff of random edits applies exactly",
  { runs: 25, of: fc.tuple(files, edits) },
  async (machine, [base, script]) => {
    await machine.repository(base);
    await machine.sh(script);
    await assertExact(machine);
  },
);

test("the user's diff settings do not reach the diff", async (machine) => {
  await machine.repository("echo '*.txt diff=upper' > .gitattributes");
  await machine.sh(
    `for setting in color.ui=always diff.noprefix=true diff.external=false diff.upper.textconv=false \\
      diff.context=0 diff.renames=copies status.showUntrackedFiles=no core.quotePath=false log.showSignature=true; do
      git config --global "\${setting%=*}" "\${setting#*=}"; done
    echo more >> a.txt; echo n > 日本.txt`,
  );
  await assertExact(machine);
});

test("bytes are saved as they are under line-end conversion, and only real edits are counted", async (machine) => {
  await machine.repository("seq 50 > a.txt");
  await machine.sh(
    "git config core.autocrlf true; rm a.txt; git checkout -q a.txt; printf 'new\\r\\n' >> a.txt; git add a.txt",
  );
  const { added, removed } = await assertExact(machine);
  assert.deepEqual({ added, removed }, { added: 1, removed: 0 });
});

test("no hook, filter or monitor of the repository runs", { needs: !WINDOWS }, async (machine) => {
  await machine.repository("echo '*.txt filter=a=b' > .gitattributes");
  machine.write("../spy", `#!/bin/sh\ntouch "${machine.root}/ran"\ncat\n`, 0o755);
  await machine.sh(`git update-index --assume-unchanged b.txt; echo A > a.txt; echo B > b.txt
    cp ../spy .git/hooks/post-index-change; git config core.fsmonitor "$PWD/../spy"
    git config filter.a=b.clean "$PWD/../spy"; git config filter.a=b.required true`);
  await assertExact(machine);
  assert.equal(machine.exists("../ran"), false);
});

test("LFS writes nothing under .git during a save", { needs: has("git-lfs") }, async (machine) => {
  await machine.sh("git lfs install --skip-repo");
  await machine.repository("git lfs track '*.bin'; echo 1 > a.bin");
  await machine.sh("echo 2 > a.bin");
  await assertExact(machine);
});

test("a save works while another git holds index.lock, and adds no ref in a deep path", async (machine) => {
  await machine.repository();
  const deep = `../${"deep-folder-name/".repeat(8)}p`;
  await machine.sh(
    `git clone -q . ${deep}; cd ${deep}; echo x >> a.txt; touch b.txt .git/index.lock`,
  );
  const before = await machine.files(deep, { git: true });
  machine.enable();
  const session = "s".repeat(128);
  await machine.turn({ cwd: machine.path(deep), session_id: session });
  assert.equal(machine.receipt(session, machine.path(deep)).files, 1);
  assert.deepEqual(await machine.files(deep, { git: true }), before);
});

test("a save opens only the files that changed", { needs: has("strace") }, async (machine) => {
  await machine.repository(
    "for n in $(seq 300); do echo $n > same-$n; done; touch -t 202001010000 same-*",
  );
  await machine.sh(
    "echo x >> a.txt; strace -f -o ../trace -e trace=openat specweave checkpoint save",
  );
  assert.match(machine.read("../trace"), /a\.txt"/);
  assert.doesNotMatch(machine.read("../trace"), /same-\d/);
});

test("a nested repository without a commit neither stops a save nor is lost", async (machine) => {
  await machine.repository();
  const first = await machine.save();
  await machine.sh("echo edit >> a.txt; git init -q sub; echo inner > sub/f");
  const second = await machine.save();
  assert.notEqual(second.id, first.id);
  assert.match(
    machine.read(second.docPath),
    /`a\.txt` \+1 -0 \(modified\)\n- `sub\/f` \+1 -0 \(new\)/,
  );
});

test(
  "what cannot be saved is listed, and the rest is saved",
  { needs: !WINDOWS },
  async (machine) => {
    await machine.repository();
    await machine.sh(
      "rm b.txt; mkfifo b.txt; echo x >> a.txt; git init -q broken; echo junk > broken/.git/index; git worktree add -q other",
    );
    const { skipped, files } = await machine.save();
    assert.deepEqual(skipped.map(({ path }) => path), ["b.txt", "broken/", "other/"]);
    assert.equal(files, 1);
  },
);

test("all that we store is private", { needs: !WINDOWS }, async (machine) => {
  await machine.repository();
  await machine.sh(
    "echo c > c; git add c; git commit -qm c; echo 1 >> a.txt; git add .; echo 2 >> a.txt",
  );
  await machine.ok("auto-handoff on");
  await machine.turn();
  const wide = "\\( -perm -040 -o -perm -004 -o -perm -020 -o -type f -perm -100 \\)";
  assert.equal(await machine.sh(`find . ! -type l ${wide}`, { cwd: "~/.specweave" }), "");
});
