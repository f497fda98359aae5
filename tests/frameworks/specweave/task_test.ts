import assert from "node:assert/strict";
import { test, WINDOWS } from "../../support/machine.ts";

const INCREMENT = ".specweave/increments/0002-csv-export";
const as = (agent, session = "") => ({
  env: { SPECWEAVE_AGENT: agent, SPECWEAVE_SESSION_ID: session },
});

function prepare(machine) {
  machine.copyFixture("specweave/spec-tasks/project");
  machine.write(`${INCREMENT}/ledger.jsonl`, "");
}

test("a task is claimed, blocked, released, skipped and listed", async (machine) => {
  prepare(machine);
  assert.equal(await machine.ok("task whoami"), "cli@laptop\n");
  assert.equal((await machine.json("task next")).id, "T-01");
  assert.equal(await machine.ok("task claim 1", as("a", "s-9")), "T-01 Header row: claimed by a\n");
  await machine.ok("task block t2 --reason data", as("a"));
  await machine.ok("task claim T-004 2", as("b"));
  await machine.ok("task skip 7 --note enough");
  assert.deepEqual(await machine.json("task release --all-mine", as("a")), {
    released: ["T-01", "T-02"],
  });
  assert.equal(
    await machine.ok("task list"),
    `Increment 0002-csv-export (CSV export): 1 of 7 tasks finished, 1 of 4 criteria met
T-01  open                 Header row
T-02  open                 Quote cells
T-03  open                 Line breaks in cells
T-04  claimed  b           Export command
T-05  open                 Help text
T-06  open                 Try it on real data
T-07  skipped  cli@laptop  Translate headers
`,
  );
  assert.match(
    machine.read(`${INCREMENT}/ledger.jsonl`),
    /^\{"t":"\*","e":"session","by":"a","at":"[^"]+","note":"session s-9"\}\n\{"t":"T-01","e":"claim"/,
  );
});

test("refusals have SpecWeave's exit codes and add nothing to the ledger", async (machine) => {
  await machine.refuses("task list", /no folder from here up/);
  prepare(machine);
  await machine.ok("task claim 2", as("a", "s-1"));
  const ledger = machine.read(`${INCREMENT}/ledger.jsonl`);
  const refusals = [
    ["claim 99", 1, /Cannot find task/],
    ["release 1", 1, /nobody holds it/],
    ["list 9", 1, /none is called 9/],
    ["block 1", 2, /needs a reason/],
    ["done 6", 2, /no test to run/],
    ["claim 2", 3, /a holds it/],
    ["claim 2 --force", 3, /a holds it/],
    ["release 2", 3, /a holds it/],
    ["done 2 --evidence x", 3, /a holds it/],
    ["claim 3", 4, /shares files with T-02/],
  ];
  for (const [args, code, message] of refusals) {
    await machine.refuses(`task ${args}`, message, { code });
  }
  await machine.refuses("task claim 2", /another session of a/, { code: 3, ...as("a", "s-2") });
  assert.equal(machine.read(`${INCREMENT}/ledger.jsonl`), ledger);
});

test("a claim starts a planned increment, minds dependencies and ends a torn line", async (machine) => {
  machine.copyFixture("specweave/legacy-tasks-md/project");
  const folder = ".specweave/increments/0007-password-reset";
  machine.write(`${folder}/ledger.jsonl`, '{"t":"T-0');
  await machine.refuses("task claim 3", /depends on T-004/, { code: 6 });
  assert.equal((await machine.json("task claim 3 --force")).status, "claimed");
  assert.partialDeepStrictEqual(machine.readJson(`${folder}/metadata.json`), {
    status: "active",
    priority: "P1",
  });
});

test(
  "done runs the test, keeps its output and records the evidence",
  { needs: !WINDOWS },
  async (machine) => {
    prepare(machine);
    await machine.repository();
    machine.write("../bin/npm", '#!/bin/sh\necho "ran $*"; [ "$3" = header ]\n', 0o755);
    assert.match(
      (await machine.json("task done 1")).evidence,
      /^npm test -- header → exit 0\nHEAD [0-9a-f]{7}$/,
    );
    await machine.refuses("task done 2", /exit 1/, { code: 5 });
    assert.match(machine.read(`${INCREMENT}/reports/task-T-02.txt`), /ran test -- cells/);
    assert.equal((await machine.json("task done 2 --run true")).status, "done");
    await machine.refuses("task claim 2", /it is done/);
  },
);

test("of twenty agents that claim one task, one wins", async (machine) => {
  prepare(machine);
  const results = await Promise.all(
    Array.from({ length: 20 }, (_, n) => machine.run("task claim 1", as(`agent-${n}`))),
  );
  assert.deepEqual(results.map(({ code }) => code).sort(), [0, ...Array(19).fill(3)]);
  assert.equal(
    (await machine.json("task list")).tasks[0].by,
    `agent-${results.findIndex(({ code }) => code === 0)}`,
  );
});

test("with several active increments one must be named", async (machine) => {
  machine.copyFixture("specweave/umbrella-two-active/project");
  await machine.refuses("task next", /Name one of 0010-rate-limit, 0011E-audit-log/);
  assert.equal(await machine.json("task next 0011"), null);
});
