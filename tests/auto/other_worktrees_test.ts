// Calls that destroy work in other repositories, however the line reaches them.
import assert from "node:assert/strict";
import { lines, recover, startAgent } from "../support/agent.ts";
import { HAS_BIRTH_TIMES } from "../support/disk.ts";
import { LINUX, test, WINDOWS } from "../support/machine.ts";

const WORK = lines("work", 9);

async function start(machine, script) {
  await machine.repository("echo local > .gitignore");
  machine.write("~/work", WORK);
  await machine.sh(script);
  return await startAgent(machine, { quick: true });
}

/** A script that makes `~/code/1` and so on, each with a commit that no remote has. */
const repositories = (count) =>
  `git init -q --template= ~/one; cd ~/one; cp ~/work .; git add .; git commit -qm work
  mkdir ~/code; for n in $(seq ${count}); do cp -r ~/one ~/code/$n; done`;

/** What the project's steps list as left out. */
async function missedPaths(machine) {
  const steps = await machine.sh(
    `cat $(dirname $(grep -l '/project"' ~/.specweave/store/worktrees/*/about.json))/steps/*`,
  );
  const records = steps.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  return records.findLast(({ missed }) => missed).missed.map(({ path }) => path);
}

test("of many repositories in a removed folder, each comes back at once or is listed", {
  needs: !WINDOWS,
}, async (machine) => {
  const agent = await start(machine, repositories(18));
  await agent.shell("rm -rf ~/code");
  await machine.settle();
  await recover(machine);
  // A busy machine has time for fewer, or only for the files of the first few.
  const missed = await missedPaths(machine);
  const folders = Array.from({ length: 18 }, (_, at) => machine.path(`~/code/${at + 1}`));
  const hasWork = (folder) => machine.read(`${folder}/work`) === WORK;
  const isBack = (folder) => hasWork(folder) && machine.exists(`${folder}/.git`);
  assert.deepEqual(folders.filter((folder) => !isBack(folder) && !missed.includes(folder)), []);
  assert.ok(folders.some(hasWork));
});

test("repositories that the wait has no time for are owned up to", {
  needs: LINUX,
}, async (machine) => {
  const agent = await start(machine, repositories(6));
  const mendGit = await machine.fakeGit(`case "$PWD" in */code/*) exec sleep 9;; esac`);
  await agent.shell("rm -rf ~/code");
  mendGit();
  await machine.settle();
  assert.equal((await missedPaths(machine)).length, 6);
  const { stderr } = await machine.run("recover --yes");
  assert.match(stderr, /`rm -rf ~\/code` may have destroyed .*code\/\d, which was not saved/);
  assert.match(stderr, /\nwarning: other paths were not saved either\n/);
});

const CLONE = "git clone -q ../remote.git ~/o";
/** A line, the file that it destroys, and how that came to be there. */
const STORIES = [
  [
    "rm -rf ~/code",
    "~/code/r/local/n/new",
    "git clone -q ../remote.git ~/code/r; git init -q ~/code/r/local/n",
  ],
  ["git clean -ffdxq", "local/n/new", "git init -q local/n"],
  ["git worktree remove --force feat", "../wt/feat/new", "git worktree add -q ../wt/feat"],
  ["env GIT_DIR=$HOME/o/.git GIT_WORK_TREE=$HOME/o git reset -q --hard", "~/o/a.txt", CLONE],
  ["cd ~/o && git ls-files -o | xargs rm", "~/o/new", CLONE],
  ["cd ~/nope || cd ~/o; ls | xargs rm", "~/o/new", "mkdir ~/o"],
];
for (const [line, file, script] of STORIES) {
  test(`what \`${line}\` destroys comes back`, { needs: !WINDOWS }, async (machine) => {
    const agent = await start(machine, `${script}; cp ~/work ${file}`);
    await agent.shell(line);
    assert.notEqual(machine.read(file), WORK);
    await recover(machine);
    assert.equal(machine.read(file), WORK);
  });
}

test(
  "a folder of repositories that a call moves is no loss",
  { needs: LINUX && HAS_BIRTH_TIMES },
  async (machine) => {
    await start(machine, repositories(1));
    const agent = await startAgent(machine);
    await agent.turn("Rename it", () => agent.shell("mv ~/code ~/sources"));
    const { code, stdout } = await machine.run("recover --yes");
    assert.deepEqual([code, stdout], [1, "Found no lost work to bring back.\n"]);
  },
);

test("what is written in another repository after the call is kept", async (machine) => {
  await start(machine, `${CLONE}; cp ~/work ~/o/local`);
  const agent = await startAgent(machine);
  await agent.turn("Tidy up", () => agent.shell("rm ~/o/local"));
  machine.write("~/o/local", "written by hand since\n");
  await recover(machine);
  assert.equal(machine.read("~/o/local"), "written by hand since\n");
  assert.equal(machine.read("~/o/.recovered/local.recovered"), WORK);
});

test(
  "a git that hangs over `git clean` costs no other target",
  { needs: LINUX },
  async (machine) => {
    const agent = await start(machine, "true");
    const mendGit = await machine.fakeGit(`case "$1" in clean) exec sleep 9;; esac`);
    await agent.call(
      "Bash",
      { command: "git clean -fx; rm ~/work" },
      () => machine.sh("rm ~/work"),
    );
    mendGit();
    await machine.settle();
    await recover(machine);
    assert.equal(machine.read("~/work"), WORK);
  },
);
