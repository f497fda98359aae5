import assert from "node:assert/strict";
import * as fc from "fast-check";
import { startAgent } from "../support/agent.ts";
import { edits, files } from "../support/edits.ts";
import { property } from "../support/property.ts";

const DESTROY = [
  "git reset -q --hard",
  "git clean -qfd",
  "git stash -qu; git stash clear",
  "rm -rf ./*",
];
const turn = fc.tuple(edits, fc.constantFrom("true", "git add -A; git commit -qm c --allow-empty"));

for (const command of ["recover --yes", "undo --yes --force"]) {
  property(
    `the reversal that \`${command}\` prints gives the exact earlier state, unsaved edits too`,
    {
      runs: 3,
      of: fc.tuple(
        files,
        fc.array(turn, { minLength: 1, maxLength: 2 }),
        fc.constantFrom(...DESTROY),
        edits,
      ),
    },
    async (machine, [first, turns, destroy, byHand]) => {
      await machine.repository(first);
      const agent = await startAgent(machine, { quick: true });
      await agent.turn("Work", async () => {
        for (const script of turns) await agent.shell(script.join("\n"));
      });
      await agent.turn(
        "Destroy",
        () =>
          agent.shell(`echo work > work.md; git add work.md`).then(() =>
            agent.shell(`${destroy}; git rm -qf --ignore-unmatch work.md`)
          ),
      );
      await machine.sh(byHand);
      const before = await machine.checkout();
      const { stdout, stderr } = await machine.run(`${command} --json`);
      const { undo, recoveries } = stdout ? JSON.parse(stdout) : {};
      if (command.startsWith("recover")) {
        assert.deepEqual([stderr, recoveries.length], ["", 1], stdout);
        const names = (listing) =>
          listing.map((line) => line.replace(/^\d+ \d+ /, "").split("\\t")[0]);
        const left = new Set(names(await machine.files()));
        assert.deepEqual(names(before.files).filter((name) => !left.has(name)), []);
      }
      if (undo) await machine.sh(undo);
      else assert.match(stderr, /^$|Nothing was changed/);
      assert.deepEqual(await machine.checkout(), before);
      if (!command.startsWith("recover")) return;
      await machine.ok("recover --yes -- work.md");
      assert.equal(machine.read("work.md"), "work\n");
    },
  );
}

property("undoing every turn gives the state before the first", {
  runs: 3,
  of: fc.tuple(files, edits, fc.array(turn, { minLength: 1, maxLength: 3 })),
}, async (machine, [first, byHand, turns]) => {
  await machine.repository(first);
  await machine.sh(byHand);
  const before = await machine.checkout();
  const agent = await startAgent(machine, { quick: true });
  for (const [at, script] of turns.entries()) {
    await agent.turn(`Turn ${at}`, () => agent.shell(`echo ${at} > turn.md\n${script.join("\n")}`));
  }
  for (const _ of turns) await machine.ok("undo --yes");
  assert.deepEqual(await machine.checkout(), before);
});
