import assert from "node:assert/strict";
import { LINUX, test, until } from "../support/machine.ts";
import { inSession, LEDGER, onRemote, project } from "./claimed_project.ts";
import { secondMachine } from "./second_machine.ts";

const holders = async (machine) =>
  (await machine.json("task list")).tasks.filter(({ by }) => by).map(({ id, by }) => `${id} ${by}`);

test("a push that hangs ends with an error, keeps the claims and leaves no process", {
  needs: LINUX,
}, async (machine) => {
  await project(machine);
  machine.limit({ remoteTimeout: "2s" });
  machine.write("../remote.git/hooks/pre-receive", "#!/bin/sh\nsleep 1000\n", 0o755);
  await machine.ok("task claim 1");
  await machine.refuses(
    "handoff",
    /origin did not answer for 2s\nThe work is only on this machine/,
  );
  assert.deepEqual(await holders(machine), ["T-01 cli@laptop"]);
  await until(() => machine.processes().length === 0);
});

test("the session's claims are released and can be taken on B; a parallel session's stay", async (a) => {
  await project(a);
  await using b = await secondMachine(a);
  await a.ok("task claim 1", inSession("s-1"));
  await a.ok("task claim 4", inSession("s-2"));
  a.enable();
  await a.turn({}, { flags: ["--limit-hit"] });
  assert.equal((await holders(a)).length, 2);
  assert.match(
    await a.ok("handoff", inSession("s-1")),
    /Released T-01\.\nLeft T-04, claimed by claude@laptop\./,
  );
  await b.ok("task claim 5");
  assert.match(await b.ok("pickup"), /Picked up[^]*Next task: T-01 Header row/);
  await b.ok("task claim 1");
  assert.deepEqual(await holders(b), ["T-01 cli@desk", "T-04 claude@laptop", "T-05 cli@desk"]);
  assert.equal((await b.json("task list")).pendingHandoff, false);
  await b.ok("handoff");
  await a.ok("task claim 6");
  await a.ok("pickup");
  assert.deepEqual(await holders(a), ["T-04 claude@laptop", "T-06 cli@laptop"]);
});

test("an excluded ledger is not pushed", async (machine) => {
  await project(machine);
  await machine.ok("task claim 1 --note private");
  await machine.ok("handoff --exclude .specweave");
  assert.equal(await onRemote(machine, `git show wip/main:${LEDGER}`), "");
});

test("from a plain terminal, the claims of the worktree's latest session are released", async (machine) => {
  await project(machine);
  await machine.ok("task claim 1", inSession("s-1"));
  await machine.ok("task claim 4", inSession("s-2"));
  machine.enable();
  await machine.turn({ session_id: "s-2" });
  await machine.turn({ session_id: "s-1" });
  assert.deepEqual((await machine.json("handoff")).released.map(({ task }) => task), ["T-01"]);
});
