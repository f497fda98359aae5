import assert from "node:assert/strict";
import * as fc from "fast-check";
import { edits, files, work } from "../support/edits.ts";
import { property } from "../support/property.ts";

const history = fc.tuple(files, work);

async function saveWork(machine, [base, script]) {
  await machine.repository(base);
  await machine.sh(script);
  return { saved: await machine.checkout(), ...await machine.save() };
}

property("work comes back after the checkout is deleted and cloned again", {
  runs: 20,
  of: history,
}, async (machine, scripts) => {
  const { saved, id } = await saveWork(machine, scripts);
  await machine.reclone();
  await machine.restore(id);
  assert.deepEqual(await machine.checkout(), saved);
  await machine.sh("git fsck --strict --no-dangling");
});

property(
  "work comes back after a hard reset, a clean and a gc",
  { runs: 12, of: history },
  async (machine, scripts) => {
    const { saved, id } = await saveWork(machine, scripts);
    await machine.sh(`git reset -q --hard origin/main; git clean -qfd; rm -f .git/ORIG_HEAD
    git reflog expire --expire=now --all; git gc -q --prune=now`);
    await machine.restore(id);
    assert.deepEqual(await machine.checkout(), saved);
    await machine.sh("git fsck --strict --no-dangling");
  },
);

property(
  "a repository that never had a remote is rebuilt with --to",
  { runs: 10, of: work },
  async (machine, script) => {
    await machine.sh(`git init -q\n${script}`);
    const saved = await machine.checkout();
    const { id } = await machine.save();
    await machine.sh("rm -rf project", { cwd: ".." });
    await machine.restore(id, "--to again", { cwd: ".." });
    assert.deepEqual(await machine.checkout("../again"), saved);
    await machine.sh("git fsck --strict --no-dangling", { cwd: "../again" });
  },
);

const accident = fc.oneof(
  edits,
  work,
  fc.constant("git reset -q --hard origin/main; git clean -qfd"),
  fc.constant(
    "git reset -q --hard; git clean -qfd; git switch -q main; git reset -q --hard origin/main",
  ),
  edits.map((script) => `${script}\nprintf 'src\\n*.txt\\n' > .gitignore`),
);

property(
  "a restore followed by its printed undo changes nothing",
  { runs: 30, of: fc.tuple(history, accident, fc.constantFrom("", "--all")) },
  async (machine, [scripts, later, flags]) => {
    const { id } = await saveWork(machine, scripts);
    await machine.sh(later);
    const state = async () => ({
      ...await machine.checkout(),
      refs: await machine.sh("git for-each-ref"),
    });
    const before = await state();
    const { stdout, stderr } = await machine.run(`checkpoint restore ${id} --yes ${flags}`);
    assert.match(stdout, /^To undo: /m, stderr);
    await machine.sh(/^To undo: (.*)/m.exec(stdout)[1]);
    assert.deepEqual(await state(), before);
  },
);

const ignoring = fc.subarray(["src", "lib", "*.txt", "*.c", "d?"], { minLength: 1 })
  .map((rules) => `printf '%s\\n' ${rules.map((rule) => `'${rule}'`).join(" ")} > .gitignore`);

property(
  "whatever is ignored, before the save or after it, keeps its bytes through a restore and its undo",
  { runs: 20, of: fc.tuple(files, work, accident, edits, ignoring, fc.boolean()) },
  async (machine, [base, first, later, last, rules, isEarly]) => {
    const { id } = await saveWork(machine, [base, `${first}\n${isEarly ? rules : ""}`]);
    await machine.sh(`${later}\n${rules}\n${last}`);
    await machine.sh("git ls-files -z --others --ignored --exclude-standard > ../ignored");
    const ignored = () => machine.sh("xargs -0 ls -lid -- ../ignored < ../ignored");
    const before = { ignored: await ignored(), checkout: await machine.checkout() };
    const { stdout } = await machine.run(`checkpoint restore ${id} --yes --all`);
    assert.equal(await ignored(), before.ignored);
    await machine.sh(/^To undo: (.*)/m.exec(stdout)[1]);
    assert.deepEqual(await machine.checkout(), before.checkout);
  },
);

property(
  "on the saved commit, any edits give way to the saved ones",
  {
    runs: 15,
    of: fc.tuple(history, edits),
  },
  async (machine, [scripts, later]) => {
    const { saved, id } = await saveWork(machine, scripts);
    await machine.sh(later);
    await machine.restore(id);
    assert.deepEqual(await machine.checkout(), saved);
  },
);
