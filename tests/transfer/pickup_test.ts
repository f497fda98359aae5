import assert from "node:assert/strict";
import { test, WINDOWS } from "../support/machine.ts";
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

const REFUSALS = {
  "is dirty": [
    "echo mine >> b.txt; touch junk",
    /uncommitted changes \(b\.txt, junk\)[^]*git stash/,
  ],
  "has diverged": [
    "git switch -qc feature; git commit -q --allow-empty -m other",
    /feature has diverged[^]*git branch -m feature feature-local/,
  ],
  "has the branch in another worktree": [
    "git worktree add -q ../w -b feature",
    /checked out in another worktree[^]*pickup` in /,
  ],
  "has an ignored file where an edit goes": [
    "echo new > .git/info/exclude; echo mine > new",
    /would overwrite new/,
  ],
  "has an ignored file where a commit's goes": [
    "echo c > .git/info/exclude; mkdir -p c/d; echo mine > c/d/f",
    /would overwrite c/,
  ],
  "is in the middle of a merge": ["git rev-parse HEAD > .git/MERGE_HEAD", /a merge is in progress/],
  "cannot fetch": [
    "git fetch -q origin 'refs/heads/*:refs/remotes/origin/*'; git remote set-url origin ../nowhere",
    /Cannot fetch handoffs/,
  ],
};
for (const [name, [script, message]] of Object.entries(REFUSALS)) {
  test(`a checkout that ${name} is refused, and every byte stays`, async (a) => {
    await using b = await handedOff(a);
    await b.sh(script);
    const before = await b.files(".", { git: true });
    await b.refuses("pickup", message);
    assert.deepEqual(await b.files(".", { git: true }), before);
  });
}

test("later commits that change the same file are named", async (a) => {
  await a.repository();
  await using b = await secondMachine(a);
  await a.sh("echo mine >> a.txt; specweave handoff");
  await b.sh("echo theirs >> a.txt; git commit -qam theirs");
  await b.refuses("pickup", /later commits that also change a\.txt/);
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
