// A scripted agent edits and destroys through the installed hooks.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { startAgent } from "../support/agent.ts";
import { edits } from "../support/edits.ts";
import { test } from "../support/machine.ts";
import { seeded } from "../support/property.ts";
import { assertTidy, scaled, storedSteps } from "./campaign.ts";

const destruction = fc.constantFrom(
  "git clean -qfdx",
  "git reset -q --hard",
  "git reset -q --hard origin/main; git reflog expire --expire=now --all; git gc -q --prune=now",
  "git stash -qu; git stash clear",
  "rm -rf ./*",
  "git commit -q --allow-empty --amend -m amended",
);
const commit = fc.constantFrom(
  "git add -A; git commit -q --allow-empty -m work",
  "git switch -qC feature; git commit -qa --allow-empty -m feature",
);
const action = fc.oneof(
  { weight: 5, arbitrary: fc.record({ call: edits }) },
  { weight: 3, arbitrary: fc.record({ call: destruction }) },
  { weight: 2, arbitrary: fc.record({ call: commit }) },
  { weight: 2, arbitrary: fc.record({ byHand: edits }) },
  fc.record({ command: fc.constantFrom("recover --yes", "undo --yes", "checkpoint prune") }),
);

/** Runs a call, and gives the step that its hook saved. */
async function call(agent, { command, work }) {
  const label = `: ${crypto.getRandomValues(new Uint16Array(2)).join(" ")};`;
  await agent.call("Bash", { command: `${label} ${command}` }, work);
  return storedSteps(agent.machine).find(({ trigger, call, byWorker, worktree }) =>
    trigger === "before-call" && !byWorker && worktree === agent.cwd && call.text.startsWith(label)
  );
}

/** The steps that were in time. A busy machine may make some late, but not most. */
function inTime(seen) {
  const whole = seen.filter(({ step }) => step && !step.late);
  console.log(`${whole.length} of ${seen.length} calls were saved in time`);
  assert.ok(whole.length > seen.length / 2);
  return whole;
}

async function assertNoError(machine) {
  await machine.idle();
  assert.equal((await machine.json("status")).lastError, null);
}

test("every state that a call saw can be brought back", async (machine) => {
  await machine.repository();
  const agent = await startAgent(machine);
  const turns = fc.array(action, { minLength: 3, maxLength: 7 });
  const seen = [];
  for (const actions of await fc.sample(turns, { ...seeded(1), numRuns: scaled(200) })) {
    await agent.turn("Carry on", async () => {
      for (const { call: command, byHand, command: ours } of actions) {
        if (byHand) await machine.sh(byHand);
        if (ours) {
          const { code, stderr } = await machine.run(ours);
          assert.ok(code === 0 || !/Cannot finish|damaged|prune/.test(stderr + ours), stderr);
        }
        if (!command) continue;
        const checkout = await machine.checkout();
        seen.push({
          checkout,
          step: await call(agent, { command, work: () => machine.sh(command) }),
        });
      }
    });
  }
  await assertNoError(machine);
  await assertTidy(machine);
  await machine.reclone();
  for (const { step, checkout } of inTime(seen)) {
    await machine.restore(step.id, "--to ../copy");
    assert.deepEqual(await machine.checkout("../copy"), checkout);
    await machine.sh("rm -rf ../copy");
  }
});

test("parallel calls and subagents each find their file saved, while a prune runs", async (machine) => {
  await machine.repository();
  await machine.sh("git worktree add -q ../linked");
  const main = await startAgent(machine);
  const agents = [main, main.delegate("../linked"), await startAgent(machine, { session: "s-2" })];
  const seen = [];
  for (let round = 0; round < scaled(100); round++) {
    await Promise.all([
      machine.ok("checkpoint prune"),
      ...[main, ...agents].map(async (agent, at) => {
        const [name, text] = [`file-${at}`, `round ${round} of ${at}\n`];
        machine.write(`${agent.cwd}/${name}`, text);
        const work = () => Deno.remove(`${agent.cwd}/${name}`);
        seen.push({ name, text, agent, step: await call(agent, { command: `rm ${name}`, work }) });
      }),
    ]);
  }
  await assertNoError(machine);
  await assertTidy(machine);
  for (const { name, text, step, agent } of inTime(seen)) {
    assert.equal(await machine.ok(`show ${step.id}:${name}`, { cwd: agent.cwd }), text);
  }
});

test("a file that is being rewritten is saved whole or listed, and never fails a save", async (machine) => {
  await machine.repository();
  const writer = machine.sh(`n=0; until [ -e ../stop ]; do n=$((n + 1))
    yes $n | head -20000 > ../next; mv ../next busy; mkdir -p d; echo $n > d/brief; rm -r d; done`);
  const receipts = [];
  for (let round = 0; round < scaled(150); round++) {
    machine.write("a.txt", `${round}\n`);
    receipts.push(await machine.save());
  }
  machine.write("../stop", "");
  await writer;
  for (const [round, { id, skipped }] of receipts.entries()) {
    assert.equal(await machine.ok(`show ${id}:a.txt`), `${round}\n`);
    if (skipped.some(({ path }) => path === "busy")) continue;
    const lines = (await machine.ok(`show ${id}:busy`)).trimEnd().split("\n");
    assert.deepEqual([lines.length, new Set(lines).size], [20_000, 1]);
  }
});
