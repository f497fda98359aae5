import assert from "node:assert/strict";
import { test } from "../../support/machine.ts";
import { call } from "../call.ts";

const INCREMENT = ".specweave/increments/0001-csv";
const as = (tool, cwd = ".", session = "") => ({
  cwd,
  env: { SPECWEAVE_TOOL: tool, SPECWEAVE_SESSION_ID: session },
});
const holders = async (machine, cwd = ".") =>
  (await machine.json("task list", { cwd })).tasks.map(({ status, by }) =>
    `${status} ${by ?? ""}`.trim()
  );

function prepare(machine) {
  machine.write(".specweave/config.json", {});
  machine.write(`${INCREMENT}/spec.md`, "### T-01 One\n### T-02 Two\n### T-03 Three\n");
}

async function twoWorktrees(machine) {
  prepare(machine);
  await machine.repository();
  await machine.sh("git add -A; git commit -qm tasks --allow-empty; git worktree add -q ../other");
}

test("the manual's first example works as written in an empty folder", async (machine) => {
  const manual = Deno.readTextFileSync(new URL("../../../docs/tasks.md", import.meta.url));
  await machine.sh(/```sh\n([^]*?)```/.exec(manual)[1]);
  assert.deepEqual(await holders(machine), ["done cli@laptop", "open"]);
  assert.equal(
    machine.readJson(".specweave/increments/0001-csv-export/metadata.json").status,
    "active",
  );
});

test("an increment without metadata stays the choice after a first event that is no claim", async (machine) => {
  prepare(machine);
  await machine.ok("task skip 1 --reason later");
  assert.equal((await machine.json("task next")).id, "T-02");
});

test("of two worktrees that claim at once one wins, even under one name", async (machine) => {
  await twoWorktrees(machine);
  for (const [task, tools] of [[1, ["claude", "codex"]], [2, ["cli", "cli"]]]) {
    const results = await Promise.all(
      [".", "../other"].map((cwd, n) => machine.run(`task claim ${task}`, as(tools[n], cwd))),
    );
    assert.deepEqual(results.map(({ code }) => code).sort(), [0, 3]);
    assert.match(results.find(({ code }) => code).stderr, /holds it in .*(project|other)/);
  }
  assert.deepEqual(await holders(machine), await holders(machine, "../other"));
});

test("a handoff frees a claim everywhere, and a removed worktree holds none", async (machine) => {
  await twoWorktrees(machine);
  await machine.ok("task claim 1", as("claude", ".", "s-1"));
  await machine.ok("task claim 2", as("codex", "../other"));
  assert.deepEqual(await machine.json("task release --all-mine", as("codex")), { released: [] });
  await machine.ok("handoff --no-push", as("claude", ".", "s-1"));
  assert.deepEqual(await holders(machine, "../other"), ["open", "claimed codex@laptop", "open"]);
  await machine.sh("rm -rf ../other");
  assert.deepEqual(await holders(machine), ["open", "open", "open"]);
});

test("a claim after another worktree's release stands when that worktree is gone", async (machine) => {
  await twoWorktrees(machine);
  await machine.ok("task claim 1", as("claude"));
  await machine.ok("task release 1", as("claude", "../other"));
  await machine.ok("task claim 1", as("codex"));
  await machine.sh("git worktree remove --force ../other");
  assert.equal((await holders(machine))[0], "claimed codex@laptop");
  assert.doesNotMatch(machine.read(`${INCREMENT}/ledger.jsonl`), /worktree/);
});

test("a session's claims pass to the next tool, and no others do", async (machine) => {
  const options = { from: { tool: "claude", sessionId: "s-1" }, to: "codex" };
  const pass = () =>
    call(machine, "specweave/pass_claims.ts", `lib.passClaims(cwd, ${JSON.stringify(options)})`);
  assert.deepEqual(await pass(), []);
  prepare(machine);
  await machine.ok("task claim 1", as("claude", ".", "s-1"));
  await machine.ok("task block 2 --reason data", as("claude", ".", "s-1"));
  await machine.ok("task claim 3", as("claude", ".", "s-2"));
  assert.deepEqual(await pass(), ["T-01", "T-02"]);
  assert.deepEqual(await holders(machine), [
    "claimed codex@laptop",
    "blocked codex@laptop",
    "claimed claude@laptop",
  ]);
  await machine.ok("task done 1 --evidence works", as("codex", ".", "new"));
  await machine.ok("task release 2", as("codex", ".", "new"));
});
