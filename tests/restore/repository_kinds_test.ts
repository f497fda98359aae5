import assert from "node:assert/strict";
import { has, test, WINDOWS } from "../support/machine.ts";

/** Saves, lets the accident happen, restores, and compares each of the folders. */
async function survives(machine, accident, { folders = ["."], cwd = "." } = {}) {
  const states = () => Promise.all(folders.map((folder) => machine.checkout(folder)));
  const saved = await states();
  const { id, skipped } = await machine.save({ cwd });
  assert.deepEqual(skipped, []);
  await accident();
  const result = await machine.restore(id, "", { cwd });
  assert.deepEqual(await states(), saved);
  return result;
}

const WORK =
  "echo c > c.txt; git add c.txt; git commit -qm c; echo 1 >> a.txt; git add a.txt; echo 2 >> a.txt; echo n > new";
const LIBRARY =
  "git init -q ../library; (cd ../library; echo a > a.txt; git add .; git commit -qm library)";

for (const flags of ["--recurse-submodules", ""]) {
  test(`edits and commits in a submodule come back in a clone ${flags || "that has not checked it out"}`, async (machine) => {
    await machine.repository(`${LIBRARY}; git submodule -q add "$PWD/../library" vendor/lib`);
    await machine.sh(`cd vendor/lib; ${WORK}`);
    await survives(machine, () => machine.reclone(flags), { folders: [".", "vendor/lib"] });
  });
}

test("a submodule whose commits are out of reach is named, and the rest is restored", async (machine) => {
  await machine.repository(`${LIBRARY}; git submodule -q add "$PWD/../library" lib`);
  await machine.sh("echo x >> lib/a.txt; echo top >> a.txt");
  const { id } = await machine.save();
  await machine.reclone();
  await machine.sh("mv ../library ../away");
  const { stdout } = await machine.refuses(
    `checkpoint restore ${id} --yes`,
    /Cannot restore 1 path/,
  );
  assert.match(stdout, /cannot lib\/: .*git submodule update --init/);
  assert.equal(machine.read("a.txt"), "a\ntop\n");
  await machine.sh("mv ../away ../library; git submodule -q update --init");
  await machine.restore(id);
  assert.equal(machine.read("lib/a.txt"), "a\nx\n");
});

test("nested repositories come back, with or without a commit, and the undo removes them again", async (machine) => {
  await machine.repository();
  await machine.sh(`git init -q empty; (cd empty; echo s > staged; git add .; echo u > untracked)
    git init -q tools/full; cd tools/full; echo a > a.txt; git add .; ${WORK}`);
  const { undoId } = await survives(machine, () => machine.sh("git clean -qffd"), {
    folders: [".", "empty", "tools/full"],
  });
  await machine.restore(undoId);
  assert.equal(await machine.sh("ls"), "a.txt\nb.txt");
});

test("a nested repository made since the checkpoint is left whole", async (machine) => {
  await machine.repository();
  machine.write("sub/mine", "saved");
  const { id } = await machine.save();
  await machine.sh(
    "cd sub; git init -q; echo later > mine; echo x > x; git add .; git commit -qm x",
  );
  const { undoId } = await machine.restore(id);
  assert.deepEqual([machine.read("sub/mine"), machine.read("sub/x")], ["saved", "x\n"]);
  await machine.restore(undoId);
  assert.equal(await machine.sh("git status --porcelain", { cwd: "sub" }), "");
});

test("a linked worktree comes back, also in the main one once it is removed", async (machine) => {
  await machine.repository();
  await machine.sh(`git worktree add -q ../linked; cd ../linked; ${WORK}`);
  const cwd = "../linked";
  const { checkpoint } = await survives(
    machine,
    () => machine.sh("git reset -q --hard main; git clean -qfd", { cwd }),
    { folders: [cwd], cwd },
  );
  const saved = await machine.checkout(cwd);
  await machine.refuses(
    `checkpoint restore ${checkpoint.id} --yes`,
    /it was saved in another worktree\nhint: Run the command in .*linked, or add --to DIR/,
  );
  await machine.sh("git worktree remove --force ../linked; git branch -qD linked");
  await machine.restore(checkpoint.id);
  assert.deepEqual(await machine.checkout(), saved);
});

test("a sparse checkout comes back sparse", async (machine) => {
  await machine.repository("mkdir in out; echo i > in/i; echo o > out/o");
  await machine.sh(
    `echo o2 > out/o; git commit -qam out; git sparse-checkout set --sparse-index in; echo x >> in/i; ${WORK}`,
  );
  await survives(machine, () => machine.sh("git reset -q --hard origin/main; git clean -qfd"));
  assert.equal(machine.exists("out"), false);
  assert.equal(await machine.sh("git status --porcelain"), "MM a.txt\n M in/i\n?? new");
});

for (const flags of ["--depth 1", "--depth 1 --branch side", "--filter=blob:none"]) {
  test(`a clone made with ${flags} comes back, and saving fetches nothing`, async (machine) => {
    await machine.repository();
    await machine.sh(
      `echo 2 >> b.txt; git commit -qam second; git push -q; git switch -qc side; echo 3 >> b.txt; git commit -qam third
      git push -q origin side; git -C ../remote.git config uploadpack.allowFilter true`,
    );
    await machine.reclone(flags);
    await machine.sh(WORK);
    const before = await machine.files(".", { git: true });
    await survives(machine, async () => {
      assert.deepEqual(await machine.files(".", { git: true }), before);
      await machine.reclone(flags);
    });
    const { id } = await machine.save();
    await machine.restore(id, "--to ../copy");
    assert.deepEqual(await machine.checkout("../copy"), await machine.checkout());
    await machine.sh("git log --oneline", { cwd: "../copy" });
  });
}

test("a partial clone that lacks a changed file's old content is saved without fetching it", async (machine) => {
  await machine.repository();
  await machine.sh(
    "echo 2 >> b.txt; git commit -qam second; git push -q; git -C ../remote.git config uploadpack.allowFilter true",
  );
  await machine.reclone("--filter=blob:none");
  await machine.sh("git reset -q --soft HEAD~");
  const before = await machine.files(".git", { git: true });
  const { diffPath } = await machine.save();
  assert.deepEqual(await machine.files(".git", { git: true }), before);
  assert.equal(
    await machine.sh(
      `git clone -q ../remote.git ../f; cd ../f; git reset -q --hard HEAD~; git apply "${diffPath}"; cat b.txt`,
    ),
    "b\n2",
  );
});

const CONFLICT =
  `git switch -qc feature; echo mine > a.txt; git commit -qam mine; echo more > c.txt; git add .; git commit -qm more
  git switch -q main; echo theirs > a.txt; git commit -qam theirs; git switch -q feature`;

for (
  const [operation, subjects] of [["rebase", "more\nmine\ntheirs\nfirst"], [
    "merge",
    "Merge branch 'main' into feature\nmore\nmine\nfirst",
  ]]
) {
  test(`a conflicted ${operation} comes back in a new clone and can be finished`, async (machine) => {
    await machine.repository();
    await machine.sh(`${CONFLICT}; git ${operation} main || true; echo half >> a.txt`);
    await survives(machine, () => machine.reclone());
    await machine.sh(
      `echo both > a.txt; git add a.txt; GIT_EDITOR=true git ${operation} --continue`,
    );
    assert.equal(await machine.sh("git log --first-parent --format=%s feature"), subjects);
  });
}

test(
  "LFS content comes back from edits, the index and unpushed commits",
  { needs: has("git-lfs") },
  async (machine) => {
    await machine.sh("git lfs install --skip-repo");
    await machine.repository(
      "git lfs install; git lfs track '*.bin'; echo pushed > a.bin; echo same > same.bin",
    );
    await machine.sh(
      `echo older > b.bin; git add .; git commit -qm older; echo committed > b.bin; git commit -qam newer
    echo staged > a.bin; git add a.bin; echo edited > a.bin`,
    );
    await survives(machine, () => machine.reclone());
    assert.equal(
      await machine.sh("git checkout -q a.bin; git checkout -q HEAD~ b.bin; cat a.bin b.bin"),
      "staged\nolder",
    );
  },
);

test("line ends come back as they were, converted or not", async (machine) => {
  await machine.repository("echo '*.txt text eol=crlf' > .gitattributes");
  await machine.reclone();
  await machine.sh(
    "printf 'c\\r\\n' > c.txt; git add .; git commit -qm c; printf 'lf\\nand crlf\\r\\n' > a.txt; git add a.txt; echo b > b.txt",
  );
  await survives(machine, () => machine.reclone());
});

test("a detached HEAD and a SHA-256 repository come back", async (machine) => {
  machine.env.GIT_DEFAULT_HASH = "sha256";
  await machine.repository();
  await machine.sh(`git switch -q --detach; ${WORK}`);
  await survives(machine, () => machine.reclone());
});

test("marks and permissions come back", { needs: !WINDOWS }, async (machine) => {
  await machine.repository();
  await machine.sh(
    "git update-index --assume-unchanged a.txt; echo hidden > a.txt; echo n > n; git add -N n; echo s > private; chmod 600 private",
  );
  await survives(machine, () => machine.reclone());
  assert.equal(
    await machine.sh("git status --porcelain; git ls-files -v a.txt"),
    " A n\n?? private\nh a.txt",
  );
  assert.equal(Deno.statSync(machine.path("private")).mode & 0o777, 0o600);
});

test("a folder without git comes back, and its dependencies are neither saved nor deleted", async (machine) => {
  await machine.sh("mkdir src node_modules; echo a > src/a; echo d > node_modules/d");
  const saved = await machine.files();
  const receipt = await machine.save();
  assert.equal(receipt.files, 1);
  await machine.sh("rm -r src; echo junk > junk");
  await machine.restore(receipt.id);
  assert.deepEqual(await machine.files(), saved);
  assert.equal(machine.exists(".git"), false);
});

test("a deleted .git comes back", async (machine) => {
  await machine.sh(`git init -q; echo a > a.txt; git add .; ${WORK}`);
  await survives(machine, () => machine.sh("rm -rf .git"));
});

test("commits of a remote branch that has vanished come back", async (machine) => {
  await machine.repository();
  await machine.sh(`git switch -qc feature; ${WORK}; git push -qu origin feature`);
  await survives(machine, async () => {
    await machine.sh("git branch -qD feature; git gc -q --prune=now", { cwd: "../remote.git" });
    await machine.reclone();
  });
});

test("undoing a restore in a sparse checkout brings back a file outside the cone", async (machine) => {
  await machine.repository("mkdir in out; echo i > in/i; echo o > out/o");
  await machine.sh("git sparse-checkout set in; echo x >> in/i");
  const { id } = await machine.save();
  await machine.sh("mkdir out; echo edited > out/o; echo new > out/new");
  const before = await machine.checkout();
  const { undoId } = await machine.restore(id);
  await machine.restore(undoId);
  assert.deepEqual(await machine.checkout(), before);
});
