import assert from "node:assert/strict";
import { test, WINDOWS } from "../support/machine.ts";
import { inSession, onRemote, project } from "./claimed_project.ts";
import { remoteBranches, secondMachine } from "./second_machine.ts";

const TOKEN = `ghp_${"Zq7".repeat(12)}`;

test("a handoff is SpecWeave's commit on SpecWeave's branches, and the user's branch stays", async (machine) => {
  await machine.repository();
  const before = await remoteBranches(machine);
  const head = await machine.sh(
    "git commit -q --allow-empty -m local; echo x >> a.txt; echo n > n; git add n; git rev-parse HEAD",
  );
  const { stdout, stderr } = await machine.run([
    "handoff",
    "--reason",
    "switching\ntools",
    "--next",
    "- test it",
    "--decision",
    "No cache",
    "--decision",
    "Use CSV",
  ]);
  const { main, "wip/main": commit, "specweave-handoff": pointer } = await remoteBranches(machine);
  assert.deepEqual([main, pointer], [before.main, commit]);
  assert.equal(
    stdout,
    `Handed off 2 changed files and 1 unpushed commit to origin/wip/main as ${commit.slice(0, 7)}.
To continue, run \`specweave pickup\` in any clone.\n`,
  );
  assert.match(stderr, /--with-conversation/);
  assert.match(
    await onRemote(machine, "git log -1 --format='%P%n%s%n%(trailers)' wip/main"),
    new RegExp(
      `^${head}\nSpecWeave handoff from cli@laptop\nHandoff-Branch: main\nHandoff-By: cli@laptop\nHandoff-At: .*Z\nHandoff-Reason: switching tools · next: - test it · decision: No cache · decision: Use CSV\n`,
    ),
  );
  assert.equal(await onRemote(machine, "git ls-tree --name-only wip/main"), "a.txt\nb.txt\nn");
  const here = await machine.json("pickup");
  assert.equal(here.status, "already");
  assert.match(
    here.document,
    /## Next step\n\n> - test it\n\n## Decisions\n\n- No cache\n- Use CSV/,
  );
  assert.ok(!here.document.includes(machine.root));
});

test("the conversation is pushed only on request, redacted and without tool output", async (machine) => {
  await machine.repository();
  const rows = [`Deploy with ${TOKEN}`, [{ type: "tool_result", content: "TOOL-OUTPUT" }]].map((
    content,
  ) => JSON.stringify({ type: "user", message: { content } }));
  machine.write("../t.jsonl", rows.join("\n"));
  machine.enable();
  await machine.turn({
    transcript_path: machine.path("../t.jsonl"),
    last_assistant_message: "Deployed.",
  });
  const pushed = async (flags) =>
    await machine.ok(`handoff ${flags}`) && await onRemote(machine, "git log -1 wip/main");
  assert.doesNotMatch(await pushed(""), /Deploy/);
  const parallel = await machine.json("handoff --with-conversation", inSession("another"));
  assert.doesNotMatch(parallel.document, /Deploy/);
  const message = await pushed(`--with-conversation --summary ${TOKEN}`);
  assert.match(message, /Deploy with \[REDACTED-github-token\][^]*Deployed\./);
  assert.doesNotMatch(message, /Zq7|TOOL-OUTPUT/);
});

test("a secret anywhere in what would be published stops the push and is named", async (machine) => {
  await machine.repository();
  const before = await remoteBranches(machine);
  const cases = [
    [`printf 'x\\n%s\\n' ${TOKEN} >> a.txt`, /a\.txt:3: github-token\n/],
    [`echo ${TOKEN} > s; git add s; echo clean > s`, /s:1: github-token\n/],
    [
      `echo ${TOKEN} > old; git add .; git commit -qm oops; git rm -q old; git commit -qm gone`,
      /old:1: github-token, in commit \w{7}/,
    ],
    [`git commit -q --allow-empty -m "use ${TOKEN}"`, /commit message:1: github-token/],
    [
      `echo 'password = "hunter2hunter2"' > 'my config.py'; echo '* -diff' > .gitattributes`,
      /my config\.py:1: password/,
    ],
    ["mkdir app; echo DEBUG=1 > app/.env", /app\/\.env:1: secret-file/],
    ["mkdir app; echo DEBUG=1 | tee app/.env > a-copy", /app\/\.env:1: secret-file/],
  ];
  for (const [script, message] of cases) {
    await machine.sh(`git reset -q --hard origin/main; git clean -qfd; ${script}`);
    const files = await machine.files(".", { git: true });
    assert.doesNotMatch((await machine.refuses("handoff", message)).stderr, /Zq7|hunter2/);
    assert.deepEqual([await remoteBranches(machine), await machine.files(".", { git: true })], [
      before,
      files,
    ]);
  }
  await machine.refuses("handoff --exclude ap", /no such file/, { code: 2 });
  assert.match(await machine.ok("handoff --exclude app"), /stays behind app\/\.env: excluded/);
  await machine.ok("handoff --allow-secrets");
  assert.equal(await onRemote(machine, "git show wip/main:app/.env"), "DEBUG=1");
});

test("--exclude is refused for what an unpushed commit would carry", async (machine) => {
  await machine.repository();
  await machine.sh("mkdir d; echo 1 > d/p; git add d; git commit -qm p; echo 2 | tee d/p > a.txt");
  await machine.refuses(
    "handoff --exclude a.txt --exclude d",
    /Cannot exclude d: unpushed commits/,
  );
  assert.equal(await onRemote(machine, "git branch --list 'wip*'"), "");
  await machine.ok("handoff --exclude a.txt --exclude d --allow d");
  assert.equal(await onRemote(machine, "git show wip/main:d/p wip/main:a.txt"), "1\na");
});

test("--allow accepts one finding at a time, and the hint offers each", async (machine) => {
  await machine.repository();
  await machine.sh(
    `git commit -q --allow-empty -m ${TOKEN}; printf '%s\\n' x ${TOKEN} ${TOKEN} > 'a b.env'`,
  );
  const rest = await machine.refuses(["handoff", "--allow", "a b.env:2"], /a b\.env:3: github/);
  assert.doesNotMatch(rest.stderr, /env:2/);
  const [, flags] = /add `(.*)`/.exec(rest.stderr);
  await machine.sh(`specweave handoff --allow 'a b.env:2' ${flags}`);

  await machine.sh("git reset -q --hard origin/main; git clean -qf");
  machine.write("many", `${TOKEN}\n`.repeat(21));
  const lines = Array.from({ length: 20 }, (_, at) => `--allow many:${at + 1}`).join(" ");
  await machine.refuses(`handoff ${lines}`, /many: too many findings[^]*`--allow many`/);
  await machine.ok("handoff --allow many");
});

test("a secret that the remote has already does not stop an edit beside it", async (machine) => {
  await machine.repository(`echo ${TOKEN} > fixture; echo A=1 > .env`);
  await machine.sh("echo more >> fixture; echo B=2 >> .env");
  await machine.ok("handoff");
});

test("all that stays behind is named, and survives the way back", async (a) => {
  await a.repository();
  await using b = await secondMachine(a);
  a.limit({ fileSize: "1k" });
  await a.sh(
    "git init -q sub; echo s > sub/s; seq 1000 > big; git update-index --skip-worktree b.txt; echo local > b.txt; echo x > x; echo e > e",
  );
  const { stayedBehind, files } = await a.json("handoff --exclude e");
  assert.deepEqual([stayedBehind.map(({ path }) => path).sort(), files], [[
    "b.txt",
    "big",
    "e",
    "sub/",
  ], ["x"]]);
  await b.sh("specweave pickup; echo y > x; specweave handoff");
  await a.ok("pickup");
  assert.equal(await a.sh("cat x e b.txt sub/s; wc -l < big | tr -d ' '"), "y\ne\nlocal\ns\n1000");
});

test("ignored files are named and never pushed; the plan travels, checked, and is no edit", async (a) => {
  await a.repository("printf '.env\\nnode_modules\\n' > .gitignore");
  await using b = await secondMachine(a);
  const plan = "~/.fd-plan/project/gift-cards/plan.md";
  a.copyFixture("flowdeck/01-ticked-mid-wave", "~/.fd-plan/project");
  const clean = a.read(plan);
  a.write(plan, `${TOKEN}\n${clean}`);
  await a.sh("echo ONLY-HERE > .env; mkdir node_modules; echo m > node_modules/m; echo x > x");
  await a.refuses("handoff", /\.plan\/gift-cards\/plan\.md:1: github-token/);
  assert.deepEqual((await a.json("handoff --dry-run --exclude .plan")).planFiles, []);
  a.write(plan, clean);
  assert.match(await a.ok("handoff"), /With the plan: STATE.*\nIgnored files stay behind: \.env\n/);
  const output = await b.ok("pickup");
  assert.match(output, /## Ignored files that stayed behind\n\n- `\.env`\n\n[^]*Added to the plan/);
  assert.deepEqual([b.read(plan), await b.sh("git status -s --ignored")], [clean, "?? x"]);
  assert.doesNotMatch(await onRemote(a, "git cat-file --batch-all-objects --batch"), /ONLY-HERE/);
});

test("--clear deletes this worktree's branches, but not one replaced meanwhile", {
  needs: !WINDOWS,
}, async (a) => {
  await a.repository();
  await a.sh("git push -q origin main:wip/mine; echo x > x; specweave handoff");
  const { main } = await remoteBranches(a);
  assert.equal(
    await a.ok("handoff --clear --dry-run"),
    "Would delete origin/specweave-handoff, origin/wip/main.\n",
  );
  await a.fakeGit(`[ "$1" != push ] || "$GIT" -C ${a.remote} branch -f specweave-handoff main`);
  assert.equal(await a.ok("handoff --clear"), "Deleted origin/wip/main.\n");
  assert.deepEqual(await remoteBranches(a), { main, "specweave-handoff": main, "wip/mine": main });
});

test("a dry run changes nothing; without a remote the handoff is local", async (machine) => {
  await project(machine);
  await machine.sh("specweave task claim 1; echo x > x");
  const before = [await machine.files(".", { git: true }), await remoteBranches(machine)];
  assert.match(
    await machine.ok("handoff --dry-run"),
    /Would hand off .* to origin\/wip\/main\.\nWould release T-01/,
  );
  assert.deepEqual(
    [await machine.files(".", { git: true }), await remoteBranches(machine)],
    before,
  );
  assert.match(
    await machine.ok("handoff --no-push --keep-claims"),
    /Handed off locally:[^]*Left T-01/,
  );
  await machine.sh("git remote remove origin");
  assert.match(
    await machine.ok("handoff --summary Halfway"),
    /locally, since there is no remote[^]*Released T-01/,
  );
  assert.match(await machine.ok("pickup"), /> Halfway[^]*made here and not pushed/);
  assert.deepEqual(await remoteBranches(machine), before[1]);
});

test(
  "two people handing off one branch at the same moment lose neither",
  { needs: !WINDOWS },
  async (a) => {
    await a.repository();
    await using b = await secondMachine(a);
    // Both have seen the name free before either pushes.
    for (const [name, machine] of Object.entries({ a, b })) {
      machine.write("mine", name);
      await machine.fakeGit(
        `[ "$1" != push ] || { touch ${a.root}/${name}; until [ -e ${a.root}/a -a -e ${a.root}/b ]; do sleep 0.02; done; }`,
      );
    }
    const pushes = (await Promise.all([a.json("handoff"), b.json("handoff")])).map(({ push }) =>
      push
    );
    assert.match(pushes.map(({ ref }) => ref).sort().join(), /^wip\/main,wip\/main-[0-9a-f]{7}$/);
    await using c = await secondMachine(a);
    await c.refuses(
      "pickup",
      /several are waiting\n {2}\w{7} main from cli@.*\n {2}\w{7} main from cli@/,
    );
    await c.ok(`pickup ${pushes[1].commit.slice(0, 7)}`);
    assert.equal(c.read("mine"), "b");
    assert.deepEqual(
      [(await a.json("handoff")).push.ref, (await c.json("handoff")).push.ref],
      pushes.map(({ ref }) => ref),
    );
  },
);

for (const own of ["wip/a/b", "wip/a", "wip"]) {
  test(`a user's own ${own} branch is never overwritten or taken for a handoff`, async (a) => {
    await a.repository();
    await a.sh(`git push -q origin main:${own}; git switch -qc a/b; echo x > x`);
    const before = await remoteBranches(a);
    await using b = await secondMachine(a);
    assert.equal(await b.ok("pickup"), "No handoff is waiting.\n");
    await a.ok("handoff");
    assert.partialDeepStrictEqual(await remoteBranches(a), before);
    await onRemote(a, "git branch -D specweave-handoff");
    await b.ok("pickup");
    assert.equal(b.read("x"), "x\n");
  });
}

test(
  "a remote that takes only some branches refuses clearly, the claims stay, and --ref gets through",
  { needs: !WINDOWS },
  async (a) => {
    await project(a);
    await using b = await secondMachine(a);
    a.write(
      "../remote.git/hooks/update",
      `#!/bin/sh\ncase "$1 $3" in *0000000000) exit 1;; refs/heads/claude/*) ;; *) echo "403: only claude/" >&2; exit 1;; esac\n`,
      0o755,
    );
    await a.sh("specweave task claim 1; echo x > x");
    const before = await a.files();
    await a.refuses(
      "handoff",
      /403: only claude[^]*only on this machine, and your claims are kept\nhint: .*--ref NAME/,
    );
    assert.deepEqual(await a.files(), before);
    await a.refuses("handoff --ref main", /your own branch/, { code: 2 });
    await a.refuses("handoff --ref=--force", /not a valid branch name/, { code: 2 });
    await a.refuses("handoff --remote nope", /none of that name/);
    await a.ok("handoff --ref claude/work");
    await b.ok("pickup --ref claude/work");
    assert.equal(b.read("x"), "x\n");
  },
);
