// Whole stories without a shell, under Git for Windows' line-end conversion. They run on any system.
import assert from "node:assert/strict";
import { walkFiles } from "../../lib/system/files.ts";
import { lines, startAgent } from "../support/agent.ts";
import { test, WINDOWS } from "../support/machine.ts";
import { assertNoError, git, makeProject, removeThrough } from "./project.ts";

test("what an agent destroys is listed and recovered, and a turn is undone", async (machine) => {
  await makeProject(machine);
  const agent = await startAgent(machine);
  const work = { "src/é cart.ts": lines("cart", 20), ".env": "KEY=1\r\n", "a.txt": "a\r\nmixed\n" };
  await agent.fire("SessionStart");
  for (const [name, text] of Object.entries(work)) machine.write(name, text);
  await agent.turn("Clean up", async () => {
    await agent.call("Bash", { command: "git checkout . && git clean -fdx" }, async () => {
      await git(machine, "checkout .");
      await git(machine, "clean -fdx");
    });
  });
  assert.match(await machine.ok("list"), /Clean up[^]*lost/);
  await machine.ok("recover --yes");
  for (const [name, text] of Object.entries(work)) assert.equal(machine.read(name), text);

  await agent.turn("Change b", () => agent.write("b.txt", "changed\r\n"));
  await machine.ok("undo --yes");
  assert.deepEqual([machine.read("b.txt"), machine.read("a.txt")], ["b\r\n", work["a.txt"]]);
  const { tools, lastError } = await machine.json("status");
  assert.deepEqual([tools[0].state, lastError], ["ok", null]);
  await machine.ok("auto-handoff off");
  assert.equal(machine.exists("~/.claude/settings.json"), false);
});

test("commits, staged state and bytes come back after pruning, also in a new folder", async (machine) => {
  await makeProject(machine);
  machine.write("a.txt", "staged\r\n");
  await git(machine, "add a.txt");
  const ids = [];
  for (const word of ["one", "two", "three"]) {
    machine.write("a.txt", `${word}\n`);
    ids.push((await machine.save()).id);
  }
  const packs = () => [...walkFiles(machine.state("store", "pools"))].map(([path]) => path);
  await machine.ok("checkpoint prune");
  assert.deepEqual(packs().filter((path) => path.includes("/new-")), []);
  await git(machine, "reset -q --hard");
  Deno.chmodSync(machine.path("a.txt"), 0o444);
  await machine.restore(ids[0]);
  await machine.restore(ids[1], "--to ../copy");
  for (const [cwd, text] of [[".", "one\n"], ["../copy", "two\n"]]) {
    assert.equal(machine.read(`${cwd}/a.txt`), text);
    assert.equal(await git(machine, "show :a.txt", { cwd }), "staged");
    assert.equal(await git(machine, "status --short --branch", { cwd }), "## main\nMM a.txt");
  }
});

test("a subagent's worktree that was removed is made again", async (machine) => {
  await makeProject(machine);
  await git(machine, "worktree add -q -b side ../side");
  const agent = await startAgent(machine, { quick: true });
  await agent.turn("Delegate", async () => {
    await agent.delegate("../side").write("new.txt", lines("side", 5));
    await machine.settle();
    const command = "worktree remove --force ../side";
    await agent.call("Bash", { command: `git ${command}` }, async () => {
      await machine.settle();
      await git(machine, command);
    });
  });
  await machine.ok("recover --yes");
  assert.equal(machine.read("../side/new.txt"), lines("side", 5));
  assert.equal(await git(machine, "branch --show-current", { cwd: "../side" }), "side");
});

test("a folder without git is saved and recovered", async (machine) => {
  const agent = await startAgent(machine, { quick: true });
  machine.write("notes/plan.md", lines("plan", 5));
  await agent.turn("Tidy", () => removeThrough(agent, "notes"));
  await machine.ok("recover --yes");
  assert.equal(machine.read("notes/plan.md"), lines("plan", 5));
  await assertNoError(machine);
});

test("a store in format 1 is taken over", async (machine) => {
  machine.copyFixture("store-v1", "~/.specweave");
  await machine.ok("checkpoint prune");
  const [{ id }] = await machine.json("list --all");
  await machine.restore(id, "--to back");
  assert.equal(await git(machine, "log --format=%s main", { cwd: "back" }), "second\nfirst");
  assert.deepEqual(["a.txt", "sub/inner"].map((name) => machine.read(`back/${name}`)), [
    "edited\n",
    "nested\n",
  ]);
  assert.equal(machine.exists(machine.state("store", "blobs")), false);
});

test("a finished turn runs fd-checkpoint", async (machine) => {
  await makeProject(machine);
  await machine.ok(["fd-task", "Gift cards"]);
  const savedAt = () => machine.readJson("~/.fd-plan/project/checkpoint.json").saved_at;
  const before = savedAt();
  machine.enable();
  await machine.turn();
  assert.ok(savedAt() > before);
  await assertNoError(machine);
});

test("work is handed off and picked up, unless it has a name that Windows forbids", async (machine) => {
  await makeProject(machine);
  const served = Deno.env.get("SPECWEAVE_TEST_REMOTE");
  const remote = served ?? machine.path("../remote.git");
  if (!served) await git(machine, ["init", "-q", "--bare", remote]);
  await git(machine, ["remote", "add", "origin", remote]);
  await git(machine, "push -qu origin main");
  for (const name of ["second", "third"]) await git(machine, ["clone", "-q", remote, `../${name}`]);
  machine.write("b.txt", "committed\r\n");
  await git(machine, "commit -qam second");
  machine.write("a.txt", "edited\r\n");
  machine.write("dir/new.txt", "new\r\n");
  await git(machine, "add dir");
  await machine.ok("handoff --summary Halfway");
  const cwd = "../second";
  assert.match(await machine.ok("pickup", { cwd }), /Halfway/);
  assert.equal(await git(machine, "status --short", { cwd }), " M a.txt\nA  dir/new.txt");
  assert.deepEqual(["a.txt", "b.txt"].map((name) => machine.read(`${cwd}/${name}`)), [
    "edited\r\n",
    "committed\r\n",
  ]);
  if (!WINDOWS) return;

  // Another system's commit, made without the file ever being on this disk.
  const blob = await git(machine, "rev-parse HEAD:b.txt");
  await git(machine, "config core.protectNTFS false");
  await git(machine, `update-index --add --cacheinfo 100644,${blob},aux.c`);
  await git(machine, "update-index --skip-worktree aux.c");
  await git(machine, "commit -qm reserved");
  await machine.ok("handoff --summary Reserved");
  await machine.refuses("pickup", /aux\.c/, { cwd: "../third" });
  assert.equal(
    await git(machine, "status --short --branch", { cwd: "../third" }),
    "## main...origin/main",
  );
});
