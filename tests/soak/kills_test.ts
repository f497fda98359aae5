import assert from "node:assert/strict";
import { sleep, test, until } from "../support/machine.ts";
import { assertTidy, durationOf, kill, moments, Rounds } from "./campaign.ts";

/** Runs rounds until `wanted` kills have hit a running operation. */
async function campaign(wanted, round) {
  const fractions = await moments(wanted);
  let [hits, rounds] = [0, 0];
  while (hits < fractions.length) {
    assert.ok(rounds < 6 * fractions.length, "Too few kills landed");
    if (await round(fractions[rounds++ % fractions.length], rounds)) hits++;
  }
  console.log(`${hits} kills in ${rounds} rounds`);
}

test("saves killed at any moment", async (machine) => {
  await machine.repository();
  machine.enable();
  const rounds = new Rounds(machine);
  await rounds.next();
  await machine.save();
  const duration = await durationOf(() => machine.turn());
  await campaign(250, async (moment, round) => {
    await rounds.next();
    if (round % 2) return await kill(machine, "checkpoint save", moment * duration);
    await machine.fire();
    await sleep(moment * duration);
    const running = machine.processes();
    await machine.spawn([
      "bash",
      "-c",
      `kill -9 -- ${running.map(({ pid }) => `-${pid}`).join(" ")}`,
    ]);
    await until(() => machine.processes().length === 0);
    return running.length > 0;
  });
  await assertTidy(machine);
  await rounds.assertAllRestore();
});

test("prunes killed at any moment", async (machine) => {
  await machine.repository();
  const rounds = new Rounds(machine);
  const ids = [];
  const save = async () => {
    await rounds.next();
    ids.push((await machine.save()).id);
  };
  for (const _ of [1, 2, 3, 4, 5]) await save();
  const duration = await durationOf(() => machine.ok(`checkpoint prune ${ids.shift()}`));
  await campaign(250, async (moment, round) => {
    await save();
    // The current receipt and the oldest, by turns.
    const doomed = round % 3 ? ids.shift() : ids.pop();
    const wasRunning = await kill(
      machine,
      `checkpoint prune ${doomed}`,
      (0.4 + moment * 0.6) * duration,
    );
    assert.partialDeepStrictEqual(
      (await machine.json("checkpoint list")).map(({ id }) => id).reverse(),
      ids,
    );
    if (round % 10 === 0) await rounds.assertAllRestore();
    await machine.run(`checkpoint prune ${doomed}`);
    return wasRunning;
  });
  await assertTidy(machine);
  await rounds.assertAllRestore();
});

test("restores killed at any moment are finished or undone", async (machine) => {
  await machine.repository("mkdir d; for n in $(seq 40); do echo $n > d/$n; done");
  await machine.sh(
    "git switch -qc f; git rm -qr d; echo f > d; git add .; git commit -qm f; seq 9 > a.txt; git add .; echo x >> a.txt; mkdir n; echo n > n/n",
  );
  const [saved, { id }] = [await machine.checkout(), await machine.save()];
  await machine.reclone();
  const before = await machine.checkout();
  const duration = await durationOf(() => machine.restore(id));
  await campaign(250, async (moment, round) => {
    await machine.reclone();
    const [known] = await machine.json("checkpoint list");
    const wasRunning = await kill(machine, `checkpoint restore ${id} --yes`, moment * duration);
    const [safety] = await machine.json("checkpoint list");
    if (round % 2) await machine.restore(id);
    else if (safety.id !== known.id) await machine.restore(safety.id);
    assert.deepEqual(await machine.checkout(), round % 2 ? saved : before);
    await machine.sh("git fsck --no-dangling");
    return wasRunning;
  });
  await assertTidy(machine);
});

test("`on` killed at any moment damages no setting, and `off` still returns the original", async (machine) => {
  const originals = {
    "~/.claude/settings.json": '{\n\t"hooks": { },\n\t"statusLine": {"command": "line"}\n}',
    "~/.codex/hooks.json": "{}",
    "~/.gemini/settings.json": '{"a":1}\r\n',
  };
  for (const [path, text] of Object.entries(originals)) machine.write(path, text);
  await machine.sh("mkdir -p ~/.grok ~/.copilot ~/.config/opencode");
  const listing = () => machine.sh("find ~ -name .specweave -prune -o -print | sort");
  const before = await listing();
  const duration = await durationOf(() => machine.ok("auto-handoff on --statusline"));
  await machine.ok("auto-handoff off");
  await campaign(250, async (moment, round) => {
    const wasRunning = await kill(machine, "auto-handoff on --statusline", moment * duration);
    for (const path of Object.keys(originals)) machine.readJson(path);
    if (round % 2) await machine.ok("auto-handoff on --statusline");
    await machine.ok("auto-handoff off");
    for (const [path, text] of Object.entries(originals)) assert.equal(machine.read(path), text);
    assert.equal(await listing(), before);
    return wasRunning;
  });
  await assertTidy(machine);
});

test("fd-checkpoint killed at any moment loses nothing", async (machine) => {
  const workspace = "~/.fd-plan/project";
  const result = async () => {
    await machine.ok("fd-checkpoint");
    return ["STATE.md", "checkpoint.json"].map((name) =>
      machine.read(`${workspace}/${name}`).replace(/20\d\d-[\d:.TZ-]+/g, "")
    );
  };
  machine.copyFixture("flowdeck/08-new-topic-after-done", workspace);
  const duration = await durationOf(result);
  const expected = await result();
  await campaign(100, async (moment) => {
    machine.copyFixture("flowdeck/08-new-topic-after-done", workspace);
    const wasRunning = await kill(machine, "fd-checkpoint", (0.5 + moment / 2) * duration);
    assert.deepEqual(await result(), expected);
    return wasRunning;
  });
  await assertTidy(machine);
});
