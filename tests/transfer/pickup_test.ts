import assert from "node:assert/strict";
import { checkPaths } from "../../lib/transfer/check_paths.ts";
import { canMount, test, WINDOWS } from "../support/machine.ts";
import { readOnly } from "./read_only.ts";
import { secondMachine } from "./second_machine.ts";

async function handedOff(a) {
  await a.repository();
  await a.sh(
    "git switch -qc feature; echo c > c; git add c; git commit -qm c; echo 1 >> a.txt; echo n > new; specweave handoff --summary Halfway",
  );
  return await secondMachine(a, "--single-branch");
}

/** Pushes a handoff commit made by hand. */
function pushByHand(machine, { trailers, tree = "HEAD^{tree}" }) {
  machine.write(
    "../message",
    `SpecWeave handoff from claude@laptop\n\nHandoff-By: claude@laptop\nHandoff-At: 2026-10-08T12:00:00.000Z\n${trailers}\n`,
  );
  return machine.sh(
    `git push -qf origin $(git commit-tree -p HEAD -F ../message ${tree}):refs/heads/specweave-handoff`,
  );
}

/** Each: how to get there, the message, and what to do where the hint's first command is not all. */
const REFUSALS = {
  "is dirty": [
    "echo mine >> a.txt; touch junk; git add -N junk; git update-index --assume-unchanged a.txt",
    /uncommitted changes \(a\.txt, junk\)[^]*git stash/,
  ],
  "has no commit, and is dirty": [
    "git update-ref -d HEAD; echo mine > new",
    /uncommitted changes/,
  ],
  "has diverged": [
    "git branch feature-local; git switch -qc feature; git commit -q --allow-empty -m other",
    /feature has diverged[^]*git branch -m feature feature-local-2/,
  ],
  "has a branch whose name clashes": [
    "git branch feature/x",
    /clashes with your branch feature\/x/,
  ],
  "has commits on no branch": [
    "git switch -q --detach; git commit -q --allow-empty -m loose",
    /HEAD is detached/,
  ],
  "has the branch in another worktree": [
    "git worktree add -q ../w -b feature",
    /checked out in another worktree[^]*pickup \w+` in .*w$/m,
    "cd ../w",
  ],
  "has an ignored file where an edit goes": [
    "echo new > .git/info/exclude; echo mine > new",
    /would overwrite new/,
    "mv new ..",
  ],
  "has an ignored file where a commit's goes": [
    "echo c > .git/info/exclude; mkdir -p c/d; echo mine > c/d/f",
    /would overwrite c/,
    "mv c ..",
  ],
  "is in the middle of a merge": ["git rev-parse HEAD > .git/MERGE_HEAD", /a merge is in progress/],
  "cannot fetch": [
    "git fetch -q origin 'refs/heads/*:refs/remotes/origin/*'; git remote set-url origin ../nowhere",
    /Cannot fetch handoffs/,
    'git remote set-url origin "$REMOTE"',
  ],
};

/** Runs a hint's commands, and checks that the handoff has arrived. */
function follow(machine, { stderr }, first = "") {
  const commands = /^hint: .*/m.exec(stderr)[0].match(/(?<=`)(git|specweave) [^`]*/g);
  return machine.sh(`${first}\n${commands.join(" && ")} || exit 1\ntest "$(cat new)" = n`, {
    env: { REMOTE: machine.remote },
  });
}

test("each refusal leaves every byte, and its hint leads to success", async (a) => {
  await using _b = await handedOff(a);
  for (const [name, [script, message, first]] of Object.entries(REFUSALS)) {
    await using b = await secondMachine(a, "--single-branch");
    await b.sh(script);
    const before = await b.files(".", { git: true });
    const refused = await b.refuses("pickup", message);
    assert.deepEqual(await b.files(".", { git: true }), before, name);
    await follow(b, refused, first);
  }
});

test("--keep keeps edits to other files, and no others", async (a) => {
  await using b = await handedOff(a);
  await b.sh(
    "echo mine >> b.txt; git add b.txt; echo more >> b.txt; touch junk; mkdir c; touch c/f",
  );
  await b.refuses("pickup --keep", /uncommitted changes \(c\/f\)/);
  await b.sh("rm -r c");
  const { stderr } = await b.refuses("pickup", /b\.txt, junk/);
  await b.sh(/Keep them with `(.*?)`/.exec(stderr)[1]);
  assert.equal(
    await b.sh("git status -sb; cat b.txt"),
    "## feature\n M a.txt\nMM b.txt\n?? junk\n?? new\nb\nmine\nmore",
  );
});

test("Ctrl-C puts the checkout back, and a pickup that was killed is finished", {
  needs: !WINDOWS,
}, async (a) => {
  await using b = await handedOff(a);
  const before = await b.checkout();
  const stopWith = (signal, script = "") =>
    b.fakeGit(`if [ "$1" = checkout-index ] && mkdir ${b.root}/${signal} 2>/dev/null; then
      "$GIT" "$@"; ${script} kill -${signal} $PPID; sleep 0.2; exit; fi`);
  await stopWith("INT");
  await b.refuses("pickup", /interrupted\. The checkout was put back/);
  assert.deepEqual(await b.checkout(), before);
  await stopWith("KILL", "printf a > a.txt;");
  assert.equal((await b.run("pickup")).code, 137);
  b.write("new", "written since");
  await b.refuses("pickup", /uncommitted changes \(new\)/);
  await b.sh("rm new");
  const { undo } = await b.json("pickup");
  assert.deepEqual(await b.checkout(), await a.checkout());
  await b.sh(undo);
  assert.deepEqual(await b.checkout(), before);
});

test("work that was changed, squashed and reworked is applied only by its id", async (a) => {
  await using b = await handedOff(a);
  await a.sh(`echo 2 >> a.txt; git add -A; git commit -qm done; git switch -q main
    git merge -q --squash feature; git commit -qm squashed; git rm -q new; git commit -qm tidy; git push -q`);
  const before = await b.checkout();
  assert.match(await b.ok("pickup --list"), /^merged {2}\w{7} feature from cli@laptop.*\n$/);
  const output = await b.ok("pickup");
  assert.match(output, /^No handoff is waiting[^]*has been merged/);
  assert.deepEqual(await b.checkout(), before);
  await b.sh(/`(.*)`/.exec(output)[1]);
  assert.equal(b.read("new"), "n\n");
});

test("a handoff is superseded by a newer one that has all its work", async (a) => {
  await using b = await handedOff(a);
  await a.sh("rm .git/specweave-transfers.json; echo more > more; specweave handoff");
  assert.deepEqual((await b.json("pickup --list")).map(({ state }) => state), [
    "waiting",
    "superseded",
  ]);
  await b.ok("pickup");
  assert.equal(b.read("more"), "more\n");
});

test("with a read-only home or .git the document is shown, and the rest refused", {
  needs: await canMount(),
}, async (a) => {
  await using b = await handedOff(a);
  await b.save();
  const before = await b.files(".", { git: true });
  for (const [folder, name] of [[b.home, "~/.specweave"], [b.path(".git"), "\\S*\\.git"]]) {
    await using _mount = await readOnly(b, folder);
    assert.match(await b.ok("pickup --no-apply"), /> Halfway/);
    for (const command of ["pickup", "handoff"]) {
      await b.refuses(command, new RegExp(`Nothing was changed\nhint: .* to write to ${name};`));
    }
  }
  assert.deepEqual(await b.files(".", { git: true }), before);
});

Deno.test("names that Windows cannot have are refused there, and only there", () => {
  const check = (path, onWindows) => checkPaths({ commit: "abc" }, { paths: [path], onWindows });
  for (const path of ["src/aux.c", "NUL", "com1/x", "a:b", "dot./f", "space ", "a\\b", "what?"]) {
    assert.throws(() => check(path, true), /Windows cannot have a file named/);
    check(path, false);
  }
  for (const path of ["auxiliary.c", "com10", ".env", "a b/caf\xc3\xa9"]) check(path, true);
});

test("later commits that change the same file are named", async (a) => {
  await a.repository();
  await using b = await secondMachine(a);
  await a.sh("echo mine >> a.txt; echo n > new; specweave handoff");
  await b.sh("echo theirs >> a.txt; git commit -qam theirs");
  await follow(b, await b.refuses("pickup", /later commits that also change a\.txt/));
});

test(
  "a failure while writing puts the checkout back, and a retry works",
  { needs: !WINDOWS },
  async (a) => {
    await using b = await handedOff(a);
    const before = await b.checkout();
    await b.fakeGit(
      `if [ "$1" = checkout-index ] && mkdir ${b.root}/once 2>/dev/null; then "$GIT" "$@"; echo "fatal: disk full" >&2; exit 128; fi`,
    );
    await b.refuses("pickup", /disk full\. The checkout was put back/);
    assert.deepEqual(await b.checkout(), before);
    await b.ok("pickup");
    assert.deepEqual(await b.checkout(), await a.checkout());
  },
);

test("--no-apply and a second pickup only print the document; a newer checkpoint is mentioned", async (a) => {
  await using b = await handedOff(a);
  assert.match(
    await b.ok("pickup --no-apply"),
    /> Halfway[^]*Not applied: \w{7} feature from cli@laptop/,
  );
  assert.equal(b.exists("new"), false);
  assert.match(
    await b.ok("pickup"),
    /> Halfway[^]*Picked up[^]*HEAD {3}goes to feature[^]*To undo: /,
  );
  b.write("new", "edited since");
  const { id } = await b.save();
  assert.match(
    await b.ok("pickup"),
    new RegExp(`> Halfway[^]*Nothing to apply[^]*newer local checkpoint.*${id}`),
  );
  assert.equal(b.read("new"), "edited since");
});

test("a new clone in the place of the one that handed off gets the work", async (a) => {
  await using _b = await handedOff(a);
  const before = await a.checkout();
  await a.reclone();
  await a.ok("pickup");
  assert.deepEqual(await a.checkout(), before);
});

test("edits made after handing off are not overwritten by what comes back", async (a) => {
  await using b = await handedOff(a);
  await b.sh("specweave pickup; echo 2 >> a.txt; specweave handoff");
  a.write("new", "kept working");
  await a.refuses("pickup", /uncommitted changes \(new\)/);
});

test("with several waiting, the current branch's is taken", async (a) => {
  await using b = await handedOff(a);
  await a.sh("git stash -qu; git switch -q main; echo m > m; specweave handoff");
  assert.match(await b.ok("pickup"), /Picked up \w+ main[^]*Also waiting: \w+ feature/);
});

test("a handoff in SpecWeave's own format is picked up", async (a) => {
  await a.repository();
  await using b = await secondMachine(a);
  a.write(".specweave/increments/0002-x/handoff.md", "# Handoff — 0002-x\n");
  await a.sh("git commit -q --allow-empty -m local; echo 1 >> a.txt; git add -A");
  await pushByHand(a, {
    trailers: "Handoff-Branch: feature/csv\nHandoff-Increment: 0002-x",
    tree: "$(git write-tree)",
  });
  assert.match(await b.ok("pickup"), /^# Handoff — 0002-x/);
  assert.equal(
    await b.sh("git status -sb; git log -1 --format=%s"),
    "## feature/csv\n M a.txt\n?? .specweave/\nlocal",
  );
});

test("a handoff's branch, paths and text are only data", async (a) => {
  await a.repository();
  await using b = await secondMachine(a);
  const blob = await a.sh("git rev-parse HEAD:a.txt");
  const before = await b.files(".", { git: true });
  const cases = [
    ...["--orphan", "a..b", "../../x", "HEAD", "@{-1}"].map((
      name,
    ) => [{ trailers: `Handoff-Branch: ${name}` }, /branch name is not valid/]),
    ...["../out", ".git/config", ".GIT/x", "/abs", "a%00b"].map((
      path,
    ) => [
      { trailers: `Handoff-Branch: x\nHandoff-Staged: 100644 ${blob} 0 ${path}` },
      /it holds the path/,
    ]),
    [{
      trailers: "Handoff-Branch: x",
      tree: `$(printf '100644 blob ${blob}\\t.git\\n' | git mktree)`,
    }, /it holds the path/],
    [
      { trailers: `Handoff-Branch: x\nHandoff-Staged: 100644 ${"1".repeat(40)} 0 f` },
      /staged content is missing/,
    ],
  ];
  for (const [handoff, message] of cases) {
    await pushByHand(a, handoff);
    await b.refuses("pickup", message);
  }
  assert.deepEqual(await b.files(".", { git: true }), before);
  await pushByHand(a, {
    trailers:
      "Handoff-Branch: $(id);x\nHandoff-Reason: \x1b[2Jred\x07\nHandoff-Increment: ../../..",
  });
  assert.match(
    await b.ok("pickup"),
    /Picked up \w+ \$\(id\);x from claude@laptop, \d+d ago: red\n/,
  );
});
