// These hold on any disk, and matter on one that ignores case and Unicode form.
import assert from "node:assert/strict";
import { test } from "../support/machine.ts";
import { secondMachine } from "../transfer/second_machine.ts";

const [COMPOSED, DECOMPOSED] = ["caf\u00e9.ts", "cafe\u0301.ts"];
const rename = (from, to) => `mv ${from} between; mv between ${to}`;
const FIRST = `mkdir src; echo s > src/s.ts; echo b > button.ts; echo c > ${COMPOSED}`;
const WORK =
  `echo 1 >> button.ts; echo 2 >> src/s.ts; mkdir notes; echo n | tee notes/n.md > todo.md`;

const RENAMES = {
  "a tracked file": "git mv button.ts Button.ts",
  "an untracked file": rename("todo.md", "TODO.md"),
  "an untracked folder": rename("notes", "Notes"),
  "a tracked folder": "git mv src between; git mv between Src",
  "a tracked file, to another Unicode form": rename(COMPOSED, DECOMPOSED),
};

for (const [what, script] of Object.entries(RENAMES)) {
  test(`restore and its undo take back a respelling of ${what}`, async (machine) => {
    await machine.repository(FIRST);
    await machine.sh(WORK);
    const [saved, { id }] = [await machine.checkout(), await machine.save()];
    await machine.sh(script);
    const renamed = await machine.checkout();
    const { undoId } = await machine.restore(id);
    assert.deepEqual(await machine.checkout(), saved);
    await machine.restore(undoId);
    assert.deepEqual(await machine.checkout(), renamed);
  });
}

test("a respelling comes back in a new clone, and travels in a handoff", async (machine) => {
  await machine.repository(FIRST);
  await machine.sh(`${WORK}; ${RENAMES["a tracked file"]}; ${RENAMES["a tracked folder"]}`);
  const [saved, { id }] = [await machine.checkout(), await machine.save()];
  await using other = await secondMachine(machine);
  await machine.ok("handoff");
  await other.ok("pickup");
  assert.deepEqual(await other.checkout(), saved);
  await machine.reclone();
  await machine.restore(id);
  assert.deepEqual(await machine.checkout(), saved);
});
