import assert from "node:assert/strict";
import { test } from "../support/machine.ts";

test("a commit in a worktree beside `.bare` outlives a restore of the folder around them", async (machine) => {
  await machine.repository();
  await machine.sh(
    `rm -rf .git *; git clone -q --bare ../remote.git .bare; echo "gitdir: ./.bare" > .git
    git worktree add -q main; echo n > notes`,
  );
  const { id } = await machine.save();
  const head = await machine.sh(
    "cd main; git commit -q --allow-empty -m later; git rev-parse HEAD",
  );
  await machine.sh("rm notes");
  await machine.restore(id);
  assert.equal(await machine.sh("git rev-parse main; git fsck 2>&1; cat notes"), `${head}\nn`);
});

test("a bare repository, .jj and .hg are neither saved nor rewound", async (machine) => {
  await machine.repository();
  await machine.sh(
    `git clone -q --bare . .dotfiles; mkdir -p .jj/repo sub/.hg; echo 1 | tee .jj/repo/op > sub/.hg/log`,
  );
  const { id, files, skipped } = await machine.save();
  assert.deepEqual([files, skipped.map(({ path }) => path)], [0, [
    ".dotfiles/",
    ".jj/",
    "sub/.hg/",
  ]]);
  await machine.sh(
    "git -C .dotfiles branch later; echo 2 | tee .jj/repo/op .jj/repo/new > sub/.hg/log",
  );
  const before = await machine.files();
  await machine.restore(id);
  assert.deepEqual(await machine.files(), before);
});
