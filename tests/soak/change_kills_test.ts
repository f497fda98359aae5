// Each command that changes a checkout is killed, and then run again or reversed.
import assert from "node:assert/strict";
import { lines, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";
import { assertTidy, campaign, durationOf, kill } from "./campaign.ts";

const MANY_FILES = "mkdir d; for n in $(seq 40); do echo $n > d/$n; done";
const WORK = `git switch -qc f; git rm -qr d; echo f > d; git add .; git commit -qm f
  seq 9 > a.txt; git add .; echo x >> a.txt; mkdir n; echo n > n/n`;

/** `reset` makes the state that `command` starts from. */
async function killChanges(machine, { command, reset }) {
  await reset();
  const duration = await durationOf(() => machine.ok(command));
  const wanted = await machine.checkout();
  const safetySaves = async () =>
    (await machine.json("list")).filter(({ trigger }) => trigger === "safety");
  await campaign({ kills: 150, duration }, async (after, round) => {
    await reset();
    const [before, known] = [await machine.checkout(), await safetySaves()];
    const wasRunning = await kill(machine, command, { after });
    // As after any git that is killed, and as the refusal says.
    await machine.sh("find .git -name '*.lock' -delete");
    const [safety] = (await safetySaves()).slice(0, -known.length || undefined);
    const isDone = JSON.stringify(await machine.checkout()) === JSON.stringify(wanted);
    if (round % 2 === 0 && safety) await machine.restore(safety.id);
    if (round % 2 && !isDone) await machine.ok(command);
    assert.deepEqual(await machine.checkout(), round % 2 ? wanted : before);
    await machine.sh("git fsck --no-dangling");
    return wasRunning;
  });
  await assertTidy(machine);
}

test("restores killed at any moment are finished or undone", async (machine) => {
  await machine.repository(MANY_FILES);
  await machine.sh(WORK);
  const { id } = await machine.save();
  await killChanges(machine, { command: `restore ${id} --yes`, reset: () => machine.reclone() });
});

test("pickups killed at any moment are finished or undone", async (machine) => {
  await machine.repository(MANY_FILES);
  await machine.sh(`git clone -q ../remote.git ../other; cd ../other; ${WORK}; specweave handoff`);
  await killChanges(machine, { command: "pickup", reset: () => machine.reclone() });
});

/** A new clone with no history, and one turn in it. */
function afterTurn(machine, work) {
  return async () => {
    await machine.sh("rm -rf ~/.specweave/store ~/.specweave/checkpoints");
    await machine.reclone();
    await (await startAgent(machine, { quick: true })).turn("Work", work);
    await machine.idle();
  };
}

test("recoveries killed at any moment are finished or undone", async (machine) => {
  await machine.repository(MANY_FILES);
  const reset = afterTurn(machine, async (agent) => {
    for (let file = 0; file < 30; file++) machine.write(`new/${file}`, lines(`new${file}`, 5));
    machine.write("a.txt", lines("edit", 20));
    await machine.sh("git add a.txt");
    await agent.shell("git reset -q --hard; git clean -qfd");
  });
  await killChanges(machine, { command: "recover --yes", reset });
});

test("undos killed at any moment are finished or undone", async (machine) => {
  await machine.repository(MANY_FILES);
  const reset = afterTurn(
    machine,
    (agent) => agent.shell("rm d/1*; for f in d/2*; do echo x >> $f; done; echo n > n; git add n"),
  );
  await killChanges(machine, { command: "undo --yes", reset });
});
