import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { listNames } from "../../lib/system/files.ts";
import { LINUX, payloadFixture, test, WINDOWS } from "../support/machine.ts";

async function prepare(machine, every = "5m") {
  await machine.repository();
  machine.write("a.txt", "edit\n");
  machine.enable(every);
}

const holds = (machine, receipt, text) => machine.read(receipt.diffPath).includes(`+${text}`);

test("a turn leaves SpecWeave's receipt under SpecWeave's hash", async (machine) => {
  const vector = createHash("sha256").update("/srv/app\0s-1").digest("hex");
  assert.equal(vector, "0647ca9498cf2d56ce2ba5c0d79d4397d3610fdd2d48ba6572d7227393f64e54");
  await prepare(machine);
  const receipt = await machine.turn();
  assert.partialDeepStrictEqual(receipt, {
    version: 1,
    sessionId: "s-1",
    cwd: machine.cwd,
    trigger: "turn",
    skipped: [],
  });
  assert.ok(Math.abs(Date.now() - Date.parse(receipt.savedAt)) < 600_000);
  assert.ok(holds(machine, receipt, "edit"));
  assert.match(machine.read(receipt.docPath), new RegExp(`^# Checkpoint ${receipt.id}`));
});

test("junk, a bad identity or a reported success is a silent no-op", async (machine) => {
  await prepare(machine);
  const junk = ["", "not json", "[]", "null", "{", "{}", "\0\uFFFF", "x".repeat(17 * 2 ** 20)];
  const identities = [undefined, "", "..", "a/b", "a b", "x".repeat(129), 7].map((session_id) => ({
    session_id,
  }));
  const folders = [undefined, "", ".", "/no/such", machine.path("a.txt"), "/a\0b", 7].map((
    cwd,
  ) => ({ cwd }));
  for (const payload of [...junk, ...identities, ...folders]) await machine.fire(payload);
  await machine.fire(payloadFixture("codex-PostModelRequest-completed", machine), {
    flags: ["--limit-hit"],
  });
  assert.deepEqual(listNames(machine.state()), ["auto-handoff.json", "bin"]);
});

test("without a setting, or a home, the hook does nothing", async (machine) => {
  await machine.repository();
  await machine.fire();
  await machine.fire({}, { env: { HOME: "", USERPROFILE: "" } });
  assert.deepEqual(listNames(machine.state()), ["bin"]);
});

test("a mistake in the setting does not stop saving, and status names it", async (machine) => {
  await prepare(machine);
  machine.write("~/.specweave/auto-handoff.json", `{\n  "every": "1m",\n}`);
  assert.ok(holds(machine, await machine.turn(), "edit"));
  const { stdout, stderr } = await machine.run("auto-handoff status");
  assert.match(stdout, /checkpoints: on/);
  assert.match(stderr, /auto-handoff\.json.* the defaults/);
});

test(
  "an unknown flag, a BOM and a pipe left open do not stop the save",
  { needs: !WINDOWS },
  async (machine) => {
    await prepare(machine);
    const payload = JSON.stringify({ session_id: "s-1", cwd: machine.cwd });
    const output = await machine.sh(
      `mkfifo ../in; exec 3<>../in; printf '\\357\\273\\277%s' '${payload}' >&3
    specweave usage-guard --no-such-flag <../in 2>&1`,
    );
    await machine.settle();
    assert.equal(output, "");
    assert.ok(holds(machine, machine.receipt(), "edit"));
  },
);

test("loader and git variables, and the project's own Deno files, change nothing", async (machine) => {
  await prepare(machine);
  await machine.sh("git init -q ../decoy; echo '{broken' | tee deno.json deno.lock > package.json");
  const decoy = machine.path("../decoy/.git");
  const before = await machine.files("../decoy", { git: true });
  const env = {
    LD_LIBRARY_PATH: "/opt/conda/lib",
    DYLD_LIBRARY_PATH: "/opt/lib",
    GIT_DIR: decoy,
    GIT_WORK_TREE: machine.path("../decoy"),
    GIT_INDEX_FILE: `${decoy}/index`,
    GIT_OBJECT_DIRECTORY: `${decoy}/objects`,
    GIT_TRACE: `${decoy}/trace`,
    GIT_EXTERNAL_DIFF: "false",
    GIT_DIFF_OPTS: "-u0",
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "core.bare",
    GIT_CONFIG_VALUE_0: "true",
  };
  const receipt = await machine.turn({}, { env });
  assert.deepEqual([receipt.files, receipt.branch], [4, "main"]);
  assert.deepEqual(await machine.files("../decoy", { git: true }), before);
});

test("a turn's receipt is throttled, but not its save; failures and the session's end are not", async (machine) => {
  await prepare(machine);
  const first = await machine.turn();
  machine.write("a.txt", "second\n");
  assert.deepEqual(await machine.turn(), first);
  assert.equal(await machine.ok("show latest:a.txt"), "second\n");
  const limit = await machine.turn({ hook_event_name: "StopFailure", error: "rate_limit" }, {
    flags: ["--limit-hit"],
  });
  assert.ok(holds(machine, limit, "second"));
  machine.write("a.txt", "third\n");
  assert.ok(holds(machine, await machine.turn({ hook_event_name: "SessionEnd" }), "third"));
});

test("a session's start saves, and does not use up the throttle", async (machine) => {
  await prepare(machine);
  const start = await machine.turn({ hook_event_name: "SessionStart" });
  machine.write("a.txt", "second\n");
  assert.deepEqual([start.trigger, (await machine.turn()).trigger], ["session-start", "turn"]);
});

test("an old receipt, one from the future, or one without its files does not throttle", async (machine) => {
  await prepare(machine);
  const at = (offset) => (receipt) =>
    machine.write(machine.receiptPath(), { ...receipt, savedAt: new Date(Date.now() + offset) });
  for (
    const [round, spoil] of [
      at(-301_000),
      at(3_600_000),
      (receipt) => Deno.removeSync(receipt.diffPath),
    ].entries()
  ) {
    spoil(await machine.turn());
    machine.write("a.txt", `round ${round}\n`);
    assert.ok(holds(machine, await machine.turn(), `round ${round}`));
  }
});

test("the same state keeps its id and its reason, and adds no entry", async (machine) => {
  await prepare(machine, "0");
  const first = await machine.turn({}, { flags: ["--limit-hit"] });
  const second = await machine.turn({ hook_event_name: "SessionEnd" });
  assert.deepEqual([second.id, second.trigger], [first.id, "limit"]);
  assert.ok(second.savedAt > first.savedAt);
  await machine.sh("git add a.txt");
  assert.notEqual((await machine.turn()).id, first.id);
  assert.equal((await machine.json("checkpoint list")).length, 2);
});

test("a link or a subfolder is the same worktree; another session or worktree is not", {
  needs: !WINDOWS,
}, async (machine) => {
  await prepare(machine, "0");
  await machine.sh("mkdir sub; ln -s project ../alias; git worktree add -q ../linked");
  await machine.turn({ cwd: machine.path("../alias/sub") });
  await machine.turn();
  await machine.turn({ session_id: "s-2" });
  await machine.turn({ session_id: "s-3", cwd: machine.path("../linked") });
  const receipts = listNames(machine.state("checkpoints")).map((hash) =>
    machine.readJson(machine.state("checkpoints", hash, "current.json"))
  );
  assert.deepEqual(receipts.map(({ sessionId, cwd }) => [sessionId, cwd]).sort(), [
    ["s-1", machine.cwd],
    ["s-2", machine.cwd],
    ["s-3", machine.path("../linked")],
  ]);
});

test("a session that has moved keeps saving where it started", async (machine) => {
  await prepare(machine, "0");
  await machine.turn({ hook_event_name: "SessionStart" });
  await machine.sh("git init -q ../other; echo there > ../other/f; echo here > a.txt");
  assert.ok(holds(machine, await machine.turn({ cwd: machine.path("../other") }), "here"));
  assert.ok(holds(machine, machine.receipt("s-1", machine.path("../other")), "there"));
});

test(
  "at a turn's end the hook waits neither for git nor for the transcript",
  { needs: LINUX },
  async (machine) => {
    await prepare(machine);
    await machine.fakeGit(`until [ -e "${machine.root}/go" ]; do sleep 0.05; done`);
    await machine.sh("mkfifo ../transcript");
    await machine.fire({ transcript_path: machine.path("../transcript") });
    assert.equal(machine.receipt(), null);
    machine.write("../go", "");
    await machine.settle();
    assert.ok(holds(machine, machine.receipt(), "edit"));
  },
);

test("a receipt that SpecWeave left is replaced, and its files stay", async (machine) => {
  await prepare(machine);
  const folder = machine.receiptPath().replace(
    "current.json",
    "snapshot-1-0b1d2c3e-aaaa-bbbb-cccc-0123456789ab",
  );
  machine.write(`${folder}/handoff.diff`, "theirs");
  machine.write(machine.receiptPath(), {
    version: 1,
    sessionId: "s-1",
    cwd: machine.cwd,
    savedAt: "2026-10-08T12:00:00.000Z",
    diffPath: `${folder}/handoff.diff`,
  });
  assert.ok(holds(machine, await machine.turn(), "edit"));
  await machine.ok("checkpoint prune");
  assert.equal(machine.read(`${folder}/handoff.diff`), "theirs");
});

test("the worker outlives a tool that exits at a turn's end, and ends its process group", {
  needs: !WINDOWS,
}, async (machine) => {
  await prepare(machine);
  const input = JSON.stringify({ session_id: "s-1", cwd: machine.cwd, hook_event_name: "Stop" });
  const tool = ["/bin/sh", "-c", `"${machine.program}" usage-guard; kill -KILL 0`];
  assert.equal((await machine.spawn(tool, { input, detached: true })).code, 137);
  await machine.settle();
  assert.ok(holds(machine, machine.receipt(), "edit"));
});
