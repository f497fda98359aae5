import assert from "node:assert/strict";
import { DAMAGE, stateFiles } from "../store/inspect.ts";
import { startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";
import { moments, Rounds } from "./campaign.ts";

/** Each kind of file, and whether checkpoints can be lost with it. */
const KINDS = {
  "a new pack": [/new-.*\.pack$/, true],
  "a compacted pack": [/pack-.*\.pack$/, true],
  "a log": [/\.jsonl$/, true],
  "a pack's index": [/\.idx$/, false],
  "the inventory": [/inventory$/, false],
  "a journal's description": [/about\.json$/, false],
  "the last save's cache": [/memory\/cache$/, false],
  "the copy of the index": [/memory\/index-\w+$/, false],
  "a review or a loss": [/memory\/(review|loss-)/, false],
  "a small file": [
    /store\/(version|lock|times\/|git\/sha1)|sessions\/|current\.json|last-error/,
    false,
  ],
};

test("damage to any file costs only the checkpoints that need it", async (machine) => {
  await machine.repository();
  const agent = await startAgent(machine, { quick: true });
  const rounds = new Rounds(machine);
  const saved = new Map();
  for (const round of [1, 2, 3]) {
    await rounds.next();
    if (round === 2) await agent.turn("Clean up", () => agent.shell("rm blob"));
    saved.set((await machine.save()).id, await machine.checkout());
    if (round === 2) await machine.ok("checkpoint prune");
  }
  await machine.idle();
  await machine.sh("mkdir ../whole; cp -a ~/.specweave/{store,checkpoints,sessions} ../whole");
  const present = await machine.checkout();
  const [kinds, ways] = [Object.entries(KINDS), Object.entries(DAMAGE)];
  for (const [round, fraction] of (await moments(400)).entries()) {
    const [kind, [pattern, isCostly]] = kinds[round % kinds.length];
    const [way, damage] = ways[(round + Math.floor(round / kinds.length) * 3) % ways.length];
    await machine.sh(
      "rm -rf ~/.specweave/{store,checkpoints,sessions}; cp -a ../whole/* ~/.specweave",
    );
    const files = stateFiles(machine, pattern);
    const path = files[Math.floor(fraction * 1000) % files.length];
    console.log(`${kind}, ${way}`);
    damage(path, fraction * 0.999);
    if (round % 3 === 0) await machine.ok("checkpoint prune");
    await machine.ok("status");
    await machine.ok("list --all");
    const restores = async (id, checkout) => {
      const { code, stderr } = await machine.run(`restore ${id} --to ../copy`);
      if (code === 0) assert.deepEqual(await machine.checkout("../copy"), checkout);
      else assert.match(stderr, /damaged|no id starts with that/);
      await machine.sh("rm -rf ../copy");
      return code === 0 || stderr;
    };
    const [id, checkout] = [...saved][round % saved.size];
    const outcome = await restores(id, checkout);
    if (!isCostly) assert.equal(outcome, true);
    const again = await machine.save();
    await machine.idle();
    await machine.ok("checkpoint prune");
    assert.equal(await restores(again.id, present), true);
  }
});
